//! A search of all logs, which starts anew whenever the filter or the namespace changes.

use std::rc::Rc;

use gloo::timers::future::TimeoutFuture;
use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;

use crate::api::protocol::{MOST_HITS, Notice};
use crate::api::questions::{GetLogTargets, SearchLogs};
use crate::api::view::{LogHit, Scope};
use crate::ui::app::app;
use crate::ui::connection::{Client, Unanswered, Work};

/// A search is long, so it waits for a pause in the typing.
const PAUSE_MILLISECONDS: u32 = 350;

#[derive(Clone, PartialEq, Default)]
pub enum SearchState {
    /// Nothing is sought, or the typing may go on.
    #[default]
    Waiting,
    Running(Work),
    Complete,
    StoppedAtLimit,
    Cancelled,
    /// With a sentence that says why.
    Failed(String),
}

#[derive(Clone, Copy)]
pub struct LogSearch {
    pub hits: RwSignal<Vec<LogHit>>,
    pub state: RwSignal<SearchState>,
    /// The search has a worker of its own, which can be ended without losing the dump.
    searcher: StoredValue<Option<Rc<Client>>, LocalStorage>,
    /// Counts the searches, so that an earlier one can tell that it is no longer wanted.
    round: StoredValue<u32>,
}

impl LogSearch {
    pub fn following_the_route() -> Self {
        let search = Self {
            hits: RwSignal::default(),
            state: RwSignal::default(),
            searcher: StoredValue::new_local(None),
            round: StoredValue::default(),
        };
        let scope = app().router.memo(|route| route.scope.clone());
        Effect::new(move || search.start(scope.get()));
        on_cleanup(move || search.stop());
        search
    }

    pub fn cancel(self) {
        self.stop();
        self.state.set(SearchState::Cancelled);
    }

    fn stop(self) {
        self.round.try_update_value(|round| *round += 1);
        if let Some(Some(searcher)) = self.searcher.try_update_value(Option::take) {
            searcher.stop();
        }
    }

    fn is_wanted(self, round: u32) -> bool {
        self.round.try_get_value() == Some(round)
    }

    fn start(self, scope: Scope) {
        self.stop();
        self.hits.set(Vec::new());
        self.state.set(SearchState::Waiting);
        let pattern = scope.filter.trim().trim_matches('"').to_owned();
        if pattern.is_empty() {
            return;
        }
        let round = self.round.get_value();
        spawn_local(async move {
            let state = match self.run(round, scope.namespace, pattern).await {
                Ok(count) if count >= MOST_HITS => SearchState::StoppedAtLimit,
                Ok(_) => SearchState::Complete,
                Err(unanswered) => SearchState::Failed(unanswered.sentence()),
            };
            if self.is_wanted(round) {
                self.stop();
                self.state.set(state);
            }
        });
    }

    /// Gives the number of hits.
    async fn run(self, round: u32, namespace: String, pattern: String) -> Result<usize, Unanswered> {
        let connection = app().connection;
        let go_on = || if self.is_wanted(round) { Ok(()) } else { Err(Unanswered::Stopped) };
        TimeoutFuture::new(PAUSE_MILLISECONDS).await;
        go_on()?;
        let targets = connection.ask(&GetLogTargets { namespace }).await?;
        go_on()?;
        let searcher = Client::start();
        self.searcher.set_value(Some(searcher.clone()));
        self.state.set(SearchState::Running(Work::default()));
        let on_notice = Rc::new(move |notice| self.take_notice(notice));
        searcher.ask(&SearchLogs { targets, pattern }, &connection.inputs(), on_notice).await
    }

    fn take_notice(self, notice: Notice) {
        match notice {
            Notice::Hits(found) => self.hits.update(|hits| hits.extend(found)),
            Notice::Progress { progress, total } => {
                self.state.set(SearchState::Running(Work::reading(progress, total)))
            }
            Notice::Analysing => {}
        }
    }
}
