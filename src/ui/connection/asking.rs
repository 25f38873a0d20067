//! Asking about the open dump, and unpacking a file again where the answer needs it.

use std::rc::Rc;

use leptos::prelude::*;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::spawn_local;
use web_sys::Blob;

use super::message::{Letter, decoded};
use super::{Client, Connection, Unanswered, Work, client, held};
use crate::api::protocol::{FileRequest, Notice, Packed, Question};
use crate::api::questions::{AttachText, HoldText, Unpack};
use crate::ui::app::toast;
use crate::ui::browser;

const DECLINED: &str = "Unpacking was cancelled. Open the text again to go on.";

impl Connection {
    pub async fn ask<Q: Question>(self, question: &Q) -> Result<Q::Answer, Unanswered> {
        Ok(decoded(&self.send(&Letter::of(question)?).await?)?)
    }

    pub async fn fetch(self, request: &impl FileRequest) -> Result<Blob, Unanswered> {
        Ok(self.send(&Letter::of(request)?).await?.unchecked_into())
    }

    pub fn save(self, request: impl FileRequest, name: String) {
        spawn_local(async move {
            match self.fetch(&request).await {
                Ok(blob) => browser::save(&blob, &name),
                Err(unanswered) => toast(format!("Nothing was saved. {}", unanswered.sentence())),
            }
        });
    }

    async fn send(self, letter: &Letter) -> Result<JsValue, Unanswered> {
        let reply = self.send_and_unpack(&client(), letter).await;
        if let Err(Unanswered::Died(cause)) = &reply {
            self.note_death(cause.clone());
        }
        reply
    }

    async fn send_and_unpack(self, client: &Client, letter: &Letter) -> Result<JsValue, Unanswered> {
        let packed = match client.send(letter, &[], Rc::new(drop)).await {
            Err(Unanswered::Packed(packed)) => packed,
            reply => return reply,
        };
        if held().is_unpacking_declined.get() {
            return Err(Unanswered::Failed(DECLINED.into()));
        }
        match self.unpack(packed.member).await {
            Ok(text) => client.ask(&AttachText { file: packed.file }, &[text], Rc::new(drop)).await?,
            // The storage that was too full to keep the text most likely still is.
            Err(Unanswered::Failed(_)) => client.ask(&HoldText { file: packed.file }, &[], Rc::new(drop)).await?,
            Err(Unanswered::Stopped) if held().is_unpacking_declined.get() => {
                return Err(Unanswered::Failed(DECLINED.into()));
            }
            Err(other) => return Err(other),
        }
        client.send(letter, &[], Rc::new(drop)).await
    }

    /// In a worker of its own, which can be cancelled without losing the dump.
    async fn unpack(self, member: Packed) -> Result<Blob, Unanswered> {
        self.cancel_unpacking();
        let unpacker = Client::start();
        held().unpacker.replace(Some(unpacker.clone()));
        self.unpacking.set(Some(Work::default()));
        let on_notice = Rc::new(move |notice| {
            if let Notice::Progress { progress, total } = notice {
                self.unpacking.set(Some(Work::reading(progress, total)));
            }
        });
        let input = Vec::from_iter(self.inputs().into_iter().nth(member.input));
        let text = match unpacker.fetch(&Unpack { ordinal: member.ordinal }, &input, on_notice).await {
            Ok(text) => taken_over(text).await,
            Err(Unanswered::Stopped) => return Err(Unanswered::Stopped),
            Err(Unanswered::Died(cause)) => Err(Unanswered::Failed(format!("The file could not be unpacked: {cause}"))),
            Err(other) => Err(other),
        };
        self.cancel_unpacking();
        text
    }

    /// A text that is being shown asks again whenever its pane changes, and must not start the unpacking anew.
    pub fn decline_unpacking(self) {
        held().is_unpacking_declined.set(true);
        self.cancel_unpacking();
    }

    pub fn allow_unpacking(self) {
        held().is_unpacking_declined.set(false);
    }

    pub fn cancel_unpacking(self) {
        if let Some(unpacker) = held().unpacker.take() {
            unpacker.stop();
        }
        self.unpacking.set(None);
    }
}

/// A Blob's bytes may still be on their way out of the worker that made it, until it has been read once.
pub async fn taken_over(text: Blob) -> Result<Blob, Unanswered> {
    browser::text_of_part(&text, (text.size() - 1.0).max(0.0), text.size()).await.map_err(Unanswered::Failed)?;
    Ok(text)
}
