//! Answers that follow a changing question. A reply to a question that has changed since is always dropped.

use std::cell::Cell;
use std::pin::Pin;
use std::rc::Rc;

use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;

use super::Unanswered;
use crate::api::protocol::Question;
use crate::ui::app::app;

/// Asks whenever the question changes. One request is under way at a time and the latest waits its turn, so that fast
/// scrolling or typing builds no queue.
pub fn keep_asking<Q, R>(
    question: Memo<Option<Q>>,
    ask: impl AsyncFn(&Q) -> R + Copy + 'static,
    accept: impl Fn(Q, R) + Copy + 'static,
) where
    Q: Clone + PartialEq + Send + Sync + 'static,
{
    // There is no question once the component is gone.
    let latest = move || question.try_get_untracked().flatten();
    let settle = move || -> Task {
        Box::pin(async move {
            while let Some(asked) = latest() {
                let reply = ask(&asked).await;
                if latest().as_ref() == Some(&asked) {
                    return accept(asked, reply);
                }
            }
        })
    };
    run_unless_busy(Box::new(move || question.track()), Box::new(settle));
}

type Task = Pin<Box<dyn Future<Output = ()>>>;

/// Starts a task whenever what `track` reads has changed. With boxes, the page has this code once for all questions.
fn run_unless_busy(track: Box<dyn Fn()>, start: Box<dyn Fn() -> Task>) {
    let is_busy = Rc::new(Cell::new(false));
    Effect::new(move || {
        track();
        if is_busy.replace(true) {
            return;
        }
        let (is_busy, task) = (is_busy.clone(), start());
        spawn_local(async move {
            task.await;
            is_busy.set(false);
        });
    });
}

struct Exchange<Q: Question> {
    question: Q,
    reply: Result<Q::Answer, Unanswered>,
}

/// The worker's answer to whatever a function asks now. The last answer stays until the next comes, so that a screen
/// does not flicker.
pub struct Following<Q: Question> {
    question: Memo<Option<Q>>,
    last: RwSignal<Option<Exchange<Q>>>,
}

impl<Q: Question> Clone for Following<Q> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<Q: Question> Copy for Following<Q> {}

impl<Q: Question> Following<Q> {
    pub fn new(question: impl Fn() -> Q + Send + Sync + 'static) -> Self {
        Self::optional(move || Some(question()))
    }

    /// Nothing is asked while the function gives `None`.
    pub fn optional(question: impl Fn() -> Option<Q> + Send + Sync + 'static) -> Self {
        let question = Memo::new(move |_| question());
        let last = RwSignal::new(None);
        keep_asking(
            question,
            async |question: &Q| app().connection.ask(question).await,
            move |question, reply| last.set(Some(Exchange { question, reply })),
        );
        Self { question, last }
    }

    pub fn with<T>(self, look: impl FnOnce(&Q::Answer) -> T) -> Option<T> {
        self.last.with(|last| last.as_ref()?.reply.as_ref().ok().map(look))
    }

    pub fn with_untracked<T>(self, look: impl FnOnce(&Q::Answer) -> T) -> Option<T> {
        untrack(|| self.with(look))
    }

    pub fn get(self) -> Option<Q::Answer> {
        self.with(Clone::clone)
    }

    /// The last answer, with the question that it answers.
    pub fn exchange(self) -> Option<(Q, Q::Answer)> {
        self.last.with(|last| {
            let last = last.as_ref()?;
            Some((last.question.clone(), last.reply.as_ref().ok()?.clone()))
        })
    }

    /// The answer to the present question, and none while that is awaited.
    pub fn current(self) -> Option<Q::Answer> {
        let (question, answer) = self.exchange()?;
        (self.question.read().as_ref() == Some(&question)).then_some(answer)
    }

    /// One part of the answer, which wakes its readers only when that part changes.
    pub fn part<T: PartialEq + Send + Sync + 'static>(self, part: fn(&Q::Answer) -> T) -> Memo<Option<T>> {
        Memo::new(move |_| self.with(part))
    }

    /// Why the last question got no answer.
    pub fn failure(self) -> Option<String> {
        self.last.with(|last| last.as_ref()?.reply.as_ref().err().map(Unanswered::sentence))
    }
}
