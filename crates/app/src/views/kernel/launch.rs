//! The fields of a kernel's launch. Each says if its value is assumed, or overrides the code's.

use cuda::Origin;
use engine::{Assumption, BoundKernel, LaunchPart};
use scenario::Problem;
use yew::prelude::*;

use crate::app::{App, Props};
use crate::components::widgets::{Options, Switch, with_code};
use crate::components::{Field, reader};

const READY_MADE_CONTENTS: [&str; 2] = ["identity", "shuffled"];

#[component]
pub fn Fields(Props { app }: &Props) -> Html {
    let kernel = BoundKernel::of(app.scenario()).ok();
    let assumptions = engine::assumptions(app.scenario());
    let parts = parts(app, kernel.as_ref(), &assumptions);
    let field = |part| part_field(app, part, kernel.as_ref(), &assumptions);
    html! {
        <>
            <>{ for parts.into_iter().map(field) }</>
            { for assumptions.iter().filter(|it| !it.can_be_typed()).map(assumed_in_source) }
        </>
    }
}

/// The fields of the whole-number arguments alone, for a slide.
pub fn argument_fields(app: &App) -> Html {
    let Ok(kernel) = BoundKernel::of(app.scenario()) else { return Html::default() };
    let assumptions = engine::assumptions(app.scenario());
    let field =
        |name: &str| part_field(app, LaunchPart::Arg(name.into()), Some(&kernel), &assumptions);
    kernel.whole_arguments().names().map(field).collect()
}

/// An assumption that only a change to the source replaces.
fn assumed_in_source(assumption: &Assumption) -> Html {
    let value = report::assumed::value(assumption);
    html! {
        <p class="part assumed in-source small">
            <code>{ assumption.part.name() }</code>{ " is assumed: " }<code>{ value }</code>
            { ". " }{ with_code(&report::assumed::why(assumption)) }
        </p>
    }
}

/// The parts that have a field. Typing into one must not move it, so the order ignores who gave it.
fn parts(app: &App, kernel: Option<&BoundKernel>, assumptions: &[Assumption]) -> Vec<LaunchPart> {
    let scenario = app.scenario();
    let Some(typed) = scenario.kernel() else { return Vec::new() };
    let source = engine::parsed(scenario);
    let template = source.kernel(typed.name.as_deref()).map_or(&[][..], |info| &info.template);

    let mut parts = vec![LaunchPart::Grid, LaunchPart::Block];
    parts.extend(template.iter().cloned().map(LaunchPart::TemplateArgument));
    let mut others = Vec::new();
    if let Some(kernel) = kernel {
        let deciding = kernel.program.parameters.iter().filter(|scalar| scalar.decides);
        parts.extend(deciding.map(|scalar| LaunchPart::Arg(scalar.name.clone())));
        others.extend(kernel.program.deciding.iter().cloned().map(LaunchPart::Data));
    }
    let assumed = assumptions.iter().filter(|assumption| assumption.can_be_typed());
    others.extend(assumed.map(|assumption| assumption.part.clone()));
    // What has been typed keeps its field even while the source does not compile.
    others.extend(scenario.args.names().map(|name| LaunchPart::Arg(name.into())));
    others.extend(typed.defines.names().map(|name| LaunchPart::Define(name.into())));
    others.extend(typed.data.names().map(|name| LaunchPart::Data(name.into())));
    if let Some(Origin::Argument(name)) = app.problem.as_ref().and_then(Problem::origin)
        && !template.contains(name)
    {
        others.push(LaunchPart::Arg(name.clone()));
    }
    // Contents take a whole row, so they go last.
    others.sort_by_key(|part| (matches!(part, LaunchPart::Data(_)), part.name().to_owned()));
    for part in others {
        if !parts.contains(&part) {
            parts.push(part);
        }
    }
    parts
}

fn part_field(
    app: &App,
    part: LaunchPart,
    kernel: Option<&BoundKernel>,
    assumptions: &[Assumption],
) -> Html {
    let typed = part.typed_in(app.scenario());
    let in_code = kernel.and_then(|kernel| kernel.in_code(&part));
    let assumed = assumptions.iter().find(|it| it.part == part && it.can_be_typed());
    let overridden = in_code.as_ref().filter(|code| typed.as_ref().is_some_and(|it| it != *code));
    let value = typed.clone().or(assumed.map(|it| it.value.clone())).or(in_code.clone());
    let value = AttrValue::from(value.unwrap_or_default());

    let (label, hint) = match &part {
        LaunchPart::Grid => ("Grid".to_owned(), "x, y, z"),
        LaunchPart::Block => ("Block".to_owned(), "x, y, z"),
        LaunchPart::Data(name) => (format!("{name}[i] ="), "a formula in i"),
        LaunchPart::Define(name) => (name.clone(), "undefined"),
        other => (other.name().to_owned(), "a value"),
    };
    let invalid = match (&part, app.problem.as_ref().and_then(Problem::origin)) {
        (LaunchPart::Data(name), Some(Origin::Data(faulty))) => name == faulty,
        (_, Some(Origin::Argument(faulty))) => part.name() == faulty,
        _ => false,
    };
    let is_contents = matches!(part, LaunchPart::Data(_));
    let key = format!("{part:?}");
    let scenario = app.scenario().clone();
    let read = reader(move |text| part.change(&scenario, text));
    let types = {
        let read = read.clone();
        app.with(move |app, text: AttrValue| {
            if let Ok(edit) = read.emit(text.to_string()) {
                app.send(edit);
            }
        })
    };
    let ready_made: Options<AttrValue> =
        READY_MADE_CONTENTS.map(|it| (it.into(), it.into())).into();
    html! {
        <div
            {key}
            class={classes!("part", is_contents.then_some("contents"), assumed.map(|_| "assumed"))}
        >
            <Field app={app.clone()} {label} value={&value} {read} {hint} {invalid} />
            if is_contents {
                <Switch<AttrValue>
                    label="Ready-made contents"
                    options={ready_made}
                    current={&value}
                    onpick={&types}
                />
            }
            if let Some(assumption) = assumed {
                <span class="caption" title={report::assumed::why(assumption)}>{ "assumed" }</span>
            }
            // Emptying the field gives the code its say again.
            if let Some(code) = overridden {
                <button type="button" class="link" onclick={types.reform(|_| AttrValue::default())}>
                    { format!("Use the code's {code}") }
                </button>
            }
        </div>
    }
}
