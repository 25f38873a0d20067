//! Makes a clean copy of the whole dump, and tells what was replaced and left out before anything is saved.

use std::rc::Rc;

use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;
use web_sys::Blob;

use crate::api::view::{CLEAN_COUNT_TITLES, CleanSummary};
use crate::ui::app::{app, toast};
use crate::ui::browser;
use crate::ui::components::cells::table_head;
use crate::ui::components::controls::button;
use crate::ui::components::messages::{failure_text, problem_list, progress};
use crate::ui::connection::{Cleaning, Unanswered, Work};

const MAPPING_NAME: &str = "clean-dump-mapping.json";
/// More would make the dialog slow, and the command line lists them all.
const MOST_LISTED: usize = 5000;

#[derive(Clone, Default)]
enum Stage {
    #[default]
    Asking,
    Working,
    Done(Rc<CleanSummary>, Blob),
}

#[derive(Clone, Copy)]
struct Job {
    stage: RwSignal<Stage, LocalStorage>,
    work: RwSignal<Work>,
    failure: RwSignal<Option<String>>,
    cleaning: StoredValue<Option<Cleaning>, LocalStorage>,
}

impl Job {
    fn start(self) {
        let cleaning = Cleaning::start();
        self.cleaning.set_value(Some(cleaning.clone()));
        self.work.set(Work::default());
        self.failure.set(None);
        self.go_to(Stage::Working);
        let words = app().own_words.get_untracked();
        spawn_local(async move {
            match cleaning.run(&words, Rc::new(move |work| self.work.set(work))).await {
                Ok((summary, copy)) => self.go_to(Stage::Done(Rc::new(summary), copy)),
                Err(Unanswered::Stopped) => {}
                Err(unanswered) => {
                    self.reset();
                    self.failure.set(Some(format!("No copy was made. {}", unanswered.sentence())));
                }
            }
        });
    }

    /// The button that was pressed is gone, so the next one takes the keyboard.
    fn go_to(self, stage: Stage) {
        self.stage.set(stage);
        request_animation_frame(|| {
            browser::focus(".clean .actions button");
        });
    }

    fn stop(self) {
        if let Some(cleaning) = self.cleaning.try_update_value(Option::take).flatten() {
            cleaning.client.stop();
        }
    }

    fn reset(self) {
        self.stop();
        self.go_to(Stage::Asking);
    }

    fn save_mapping(self) {
        let Some(cleaning) = self.cleaning.get_value() else { return };
        spawn_local(async move {
            match cleaning.mapping().await {
                Ok(mapping) => browser::save(&mapping, MAPPING_NAME),
                Err(unanswered) => toast(format!("Nothing was saved. {}", unanswered.sentence())),
            }
        });
    }
}

#[component]
pub fn Clean() -> impl IntoView {
    let job = Job {
        stage: RwSignal::new_local(Stage::Asking),
        work: RwSignal::default(),
        failure: RwSignal::default(),
        cleaning: StoredValue::new_local(None),
    };
    on_cleanup(move || job.stop());
    let content = move || match job.stage.get() {
        Stage::Asking => question(job),
        Stage::Working => working(job),
        Stage::Done(summary, copy) => outcome(job, &summary, copy),
    };
    view! { <div class="clean">{content}</div> }
}

fn question(job: Job) -> AnyView {
    let words = app().own_words;
    view! {
        <p>
            "A copy of the whole dump that you can pass on. Addresses, node, host and cluster names, domains, cloud ids, \
             Secret values and credentials get stand-ins, the same in every file. It is made in this tab."
        </p>
        <label>
            "Words of your own to replace too, parted by lines or commas"
            <textarea
                rows="4"
                spellcheck="false"
                placeholder="A customer, a product, a person"
                prop:value=words.get_untracked()
                on:input=move |event| words.set(event_target_value(&event))
            ></textarea>
        </label>
        {failure_text(move || job.failure.get())}
        <p class="actions">
            <button type="button" class="primary" on:click=move |_| job.start()>
                "Make the clean copy"
            </button>
        </p>
    }
    .into_any()
}

fn working(job: Job) -> AnyView {
    let title = Memo::new(move |_| job.work.read().progress.path.clone());
    view! {
        <p role="status">{title}</p>
        <p class="working">{move || progress(&job.work.read())}</p>
        <p class="actions">{button("Cancel", move || job.reset())}</p>
    }
    .into_any()
}

fn outcome(job: Job, summary: &CleanSummary, copy: Blob) -> AnyView {
    let name = summary.file_name.clone();
    let row = |[title, distinct, places]: [String; 3]| {
        view! {
            <tr>
                <th scope="row">{title}</th>
                <td>{distinct}</td>
                <td>{places}</td>
            </tr>
        }
    };
    let left_out = || {
        view! {
            <section aria-label="Left out" tabindex="0">
                <h3>"Left out"</h3>
                {problem_list(&summary.left_out, MOST_LISTED)}
            </section>
        }
    };
    view! {
        <p role="status">{summary.headline.clone()} " " {summary.notes.join(" ")}</p>
        <div class="outcome">
            <table>
                {table_head(CLEAN_COUNT_TITLES.map(String::from).into())}
                <tbody>{summary.counts.iter().cloned().map(row).collect_view()}</tbody>
            </table>
            {(!summary.left_out.is_empty()).then(left_out)}
        </div>
        <p class="quiet">
            "The names of namespaces, workloads and people stay, unless you added them: look before you send it. \
             The mapping undoes the cleaning of names and addresses, so keep it to yourself."
        </p>
        <p class="actions">
            <button type="button" class="primary" on:click=move |_| browser::save(&copy, &name)>
                "Save the clean copy"
            </button>
            {button("Save the mapping", move || job.save_mapping())}
            {button("Change the words", move || job.reset())}
        </p>
    }
    .into_any()
}
