//! Files that are dropped or chosen: each finds its place as a lesson, a submission or a kernel.

use lesson::{FROM_A_LINK, MAX_SUBMISSIONS, Submission, Work, is_lesson_file};
use scenario::{Change, Kernel, LessonSource, Mode, Page, Problem};
use words::{quoted, whole};

use crate::drafts::is_in_lesson;
use crate::{Store, Verb};

#[derive(Clone, Debug, PartialEq)]
pub struct TextFile {
    pub name: String,
    pub text: Result<String, Problem>,
}

impl TextFile {
    fn is_lesson(&self) -> bool {
        self.text.as_ref().is_ok_and(|text| is_lesson_file(&self.name, text))
    }

    fn submissions(self) -> Vec<Submission> {
        match self.text {
            Ok(text) => Submission::read(&self.name, &text),
            Err(problem) => vec![Submission { origin: self.name, work: Err(problem) }],
        }
    }
}

impl Store {
    pub(crate) fn open_files(&mut self, mut files: Vec<TextFile>) {
        let view = self.state.view.clone();
        let lesson_file = self.lesson_among(&files).map(|at| files.remove(at));
        let lesson = lesson_file.as_ref().and_then(|file| file.text.as_deref().ok());
        let lesson = lesson.map(|text| LessonSource::Written(text.into()));
        let is_pile = files.len() + usize::from(lesson.is_some()) > 1;
        let submissions: Vec<_> = files.into_iter().flat_map(TextFile::submissions).collect();
        let has_answers = submissions.iter().any(|it| matches!(it.work, Ok(Work::Answers(_))));

        if view.mode == Mode::Mark || has_answers || (is_pile && view.page == Page::Lessons) {
            let on_show = view.lesson.filter(|_| view.page == Page::Lessons);
            self.reduce(Verb::OpenDesk(Mode::Mark, lesson.or(on_show)));
            if let Some(file) = lesson_file.filter(|_| is_pile) {
                let message = format!("{} is taken to be the lesson.", quoted(&file.name));
                self.notices.push(message.into());
            }
            self.collect(submissions);
        } else if let Some(LessonSource::Written(text)) = lesson {
            // The editor shows where a mistake is.
            let mode = if lesson::written(&text).is_ok() { view.mode } else { Mode::Write };
            self.reduce(Verb::OpenDesk(mode, Some(LessonSource::Written(text))));
        } else if let Some(submission) = submissions.into_iter().next() {
            self.reduce(self.meant_by_file(submission));
        }
    }

    /// A student can hand in a lesson too, which must never replace the one that is being marked.
    fn lesson_among(&self, files: &[TextFile]) -> Option<usize> {
        let view = &self.state.view;
        let is_marking = view.mode == Mode::Mark && view.lesson.is_some();
        let lessons: Vec<usize> = (0..files.len()).filter(|&at| files[at].is_lesson()).collect();
        let on_show = view.lesson_text().map(|text| &**text);
        match lessons[..] {
            [only] if files.len() == 1 || !is_marking => Some(only),
            _ => lessons.into_iter().find(|&at| files[at].text.as_deref().ok() == on_show),
        }
    }

    fn meant_by_file(&self, Submission { origin, work }: Submission) -> Verb {
        let scenario = &self.state.scenario;
        match work {
            Ok(Work::Kernel(source))
                if is_in_lesson(&self.state.view) && scenario.kernel().is_some() =>
            {
                Change::Source(source).into()
            }
            Ok(Work::Kernel(source)) => {
                Verb::OpenKernel(scenario.running(Kernel::new(&source)).into())
            }
            Ok(Work::Answers(_)) => Verb::OpenDesk(Mode::Mark, None),
            Err(problem) => Verb::Notify(format!("{}: {problem}", quoted(&origin)).into()),
        }
    }

    pub(crate) fn collect_from_link(&mut self) {
        let answers = &self.state.view.answers;
        if !answers.is_empty() {
            self.collect(Submission::read(FROM_A_LINK, answers));
        }
    }

    /// Adds to the pile whatever is not in it already.
    fn collect(&mut self, submissions: Vec<Submission>) {
        for submission in submissions {
            if self.pile.iter().any(|known| **known == submission) {
                continue;
            }
            if self.pile.len() == MAX_SUBMISSIONS {
                let most = whole(MAX_SUBMISSIONS as u64);
                let message = format!("Only the first {most} submissions are marked at one time.");
                return self.notices.push(message.into());
            }
            self.pile.push(submission.into());
        }
    }
}
