//! Files that are dropped or chosen: each finds its place as a lesson, a submission or source.

use cuda::limits::{MAX_NAMES, MAX_SOURCE_BYTES};
use lesson::{FROM_A_LINK, MAX_SUBMISSIONS, Submission, Work, is_lesson_file};
use scenario::{Change, Edit, Kernel, LessonSource, Mode, Page, Problem, Scenario};
use words::{capacity, quoted, whole};

use crate::drafts::is_in_lesson;
use crate::{Store, Verb};

#[derive(Clone, Debug, PartialEq)]
pub struct TextFile {
    pub name: String,
    pub text: Result<String, Problem>,
}

impl TextFile {
    fn lesson(&self) -> Option<&str> {
        let text = self.text.as_deref().ok()?;
        let is_lesson = is_lesson_file(&self.name, text) && !is_header(&self.name);
        (is_lesson && !profile::is_output(text)).then_some(text)
    }

    fn submissions(&self) -> Vec<Submission> {
        match &self.text {
            Ok(text) => Submission::read(&self.name, text),
            Err(problem) => {
                vec![Submission { origin: self.name.clone(), work: Err(problem.clone()) }]
            }
        }
    }

    fn has_answers(&self) -> bool {
        self.submissions().iter().any(|submission| matches!(submission.work, Ok(Work::Answers(_))))
    }
}

impl Store {
    pub(crate) fn open_files(&mut self, files: Vec<TextFile>) {
        let view = &self.state.view;
        let is_pile = view.page == Page::Lessons && files.len() > 1;
        if view.mode == Mode::Mark || is_pile || files.iter().any(TextFile::has_answers) {
            return self.open_submissions(files);
        }
        let verb = match &files[..] {
            [] => return,
            [file] if let Some(text) = file.lesson() => {
                let text = text.into();
                // The editor shows where a mistake is.
                let mode = if lesson::written(&text).is_ok() { view.mode } else { Mode::Write };
                Verb::OpenDesk(mode, Some(LessonSource::Written(text)))
            }
            [file] if view.page == Page::Lessons => self.open_in_lessons(file),
            _ => open_sources(&self.state.scenario, files).unwrap_or_else(Verb::Notify),
        };
        self.reduce(verb);
    }

    /// A kernel takes the place of the one on the lesson's page, if there is one.
    fn open_in_lessons(&self, file: &TextFile) -> Verb {
        let scenario = &self.state.scenario;
        let takes_kernel = is_in_lesson(&self.state.view) && scenario.kernel().is_some();
        match file.submissions().pop().map(|submission| submission.work) {
            Some(Ok(Work::Kernel(source))) if takes_kernel => Change::Source(source).into(),
            Some(Err(problem)) => Verb::Notify(format!("{}: {problem}", quoted(&file.name)).into()),
            _ => open_sources(scenario, vec![file.clone()]).unwrap_or_else(Verb::Notify),
        }
    }

    fn open_submissions(&mut self, mut files: Vec<TextFile>) {
        let view = &self.state.view;
        let on_show = view.lesson.clone().filter(|_| view.page == Page::Lessons);
        let key = self.lesson_among(&files).map(|at| files.remove(at));
        let lesson = key.as_ref().and_then(TextFile::lesson);
        let lesson = lesson.map(|text| LessonSource::Written(text.into()));
        self.reduce(Verb::OpenDesk(Mode::Mark, lesson.or(on_show)));
        if let Some(key) = key.filter(|_| !files.is_empty()) {
            self.notices.push(format!("{} is taken to be the lesson.", quoted(&key.name)).into());
        }
        self.collect(files.iter().flat_map(TextFile::submissions));
    }

    /// A student can hand in a lesson too, which must never replace the one that is being marked.
    fn lesson_among(&self, files: &[TextFile]) -> Option<usize> {
        let view = &self.state.view;
        let is_marking = view.mode == Mode::Mark && view.lesson.is_some();
        let mut lessons: Vec<usize> = (0..files.len()).collect();
        lessons.retain(|&at| files[at].lesson().is_some());
        let on_show = view.lesson_text().map(|text| &**text);
        match lessons[..] {
            [only] if files.len() == 1 || !is_marking => Some(only),
            _ => lessons.into_iter().find(|&at| files[at].lesson() == on_show),
        }
    }

    pub(crate) fn collect_from_link(&mut self) {
        let answers = &self.state.view.answers;
        if !answers.is_empty() {
            self.collect(Submission::read(FROM_A_LINK, answers));
        }
    }

    /// Adds to the pile whatever is not in it already.
    fn collect(&mut self, submissions: impl IntoIterator<Item = Submission>) {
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

fn is_header(name: &str) -> bool {
    let extension = name.rsplit('.').next().unwrap_or_default().to_ascii_lowercase();
    ["h", "hh", "hpp", "hxx", "cuh", "inl", "inc"].contains(&extension.as_str())
}

/// Headers alone join the kernel on show. Otherwise the likeliest file becomes the source.
fn open_sources(current: &Scenario, files: Vec<TextFile>) -> Result<Verb, Problem> {
    if files.len() > MAX_NAMES {
        return Err(format!("At most {MAX_NAMES} files can be opened at once.").into());
    }
    let mut texts = Vec::new();
    for TextFile { name, text } in files {
        let text = text.map_err(|problem| format!("{}: {problem}", quoted(&name)))?;
        if text.len() > MAX_SOURCE_BYTES {
            let limit = capacity(MAX_SOURCE_BYTES as u64);
            return Err(
                format!("{} is over the limit of {limit} for a file.", quoted(&name)).into()
            );
        }
        texts.push((name, text));
    }
    texts.sort();
    let is_included = |name: &str| current.kernel().is_some_and(|it| it.source.contains(name));
    let all_headers = texts.iter().all(|(name, _)| is_header(name));
    if all_headers && texts.iter().any(|(name, _)| is_included(name)) {
        let add = |(name, text)| Edit::from(Change::Header { name, text: Some(text) });
        return Ok(Verb::Edit(texts.into_iter().map(add).collect()));
    }
    let likelihood = |(name, text): &(String, String)| {
        (!is_header(name), text.contains("<<<"), text.contains("__global__"))
    };
    let main = (0..texts.len()).max_by_key(|&at| likelihood(&texts[at])).unwrap_or(0);
    let (_, source) = texts.remove(main);
    let kernel = Kernel { headers: texts.into_iter().collect(), ..Kernel::new(&source) };
    let name = engine::worst_kernel(&current.running(kernel.clone()));
    Ok(Verb::OpenKernel(current.running(Kernel { name, ..kernel }).into()))
}
