//! The worker's side of the protocol, apart from the browser: which code answers which request.

mod call;
mod case;
mod clean;
mod compare;
mod passes;
mod sharing;

use std::rc::Rc;

use call::Dispatch;
pub use call::{Call, Refusal, Reply};

use super::Engine;
use crate::api::choices::{ManagedFields, Secrets};
use crate::api::protocol::{Packed, PackedFile, Side};
use crate::api::questions::*;
use crate::api::view::{Format, ListQuery, LogQuery, NotInDump, Place, TextQuery, Yaml};
use crate::model::json_path::JsonPath;
use crate::model::origin::Origin;
use crate::screens::compare::Comparisons;
use crate::screens::text::OpenText;
use crate::screens::{cluster, detail, jump, logs, map, overview};
use crate::source::bytes::{Slice, Store};

const NOT_IN_DUMP: &str = "This dump does not hold the text that the link names. It may be a link to another dump.";

pub struct Session {
    store: Rc<dyn Store>,
    open: Engine,
    compared: Engine,
    comparisons: Comparisons,
    cleaned: Option<clean::Kept>,
}

impl Session {
    pub fn new(store: Rc<dyn Store>) -> Self {
        Self {
            open: Engine::new(store.clone()),
            compared: Engine::new(store.clone()),
            comparisons: Comparisons::default(),
            cleaned: None,
            store,
        }
    }

    pub fn reply_to(&mut self, call: &Call) -> Result<Reply, Refusal> {
        let mut on = Dispatch::new(call);
        on.answer(|request: AddFiles| passes::add_files(self.engine_to_add_to(request.side), &request, call));
        on.answer(|ReadOwnShare { side, paths }| sharing::read_own_share(self.engine_to_add_to(side), &paths, call));
        on.handle(|ReadHelpersShare { paths }| sharing::read_helpers_share(&paths, &self.store, call));
        on.answer(|request: TakeHelp| sharing::take_help(self.engine_mut(request.side), &request, call));
        on.answer(|ForgetCompared {}| self.forget_compared());
        on.answer(|AttachText { file }| self.attach(file, call));
        on.try_answer(|HoldText { file }| passes::hold(&mut self.open, file, call));
        on.file(|Unpack { ordinal }| passes::unpack(ordinal, &self.store, call));
        on.try_answer(|request: CleanDump| clean::make(&request, &self.store, call, &mut self.cleaned));
        on.file(|WriteCleanCopy {}| Ok(clean::made(self.cleaned.as_ref())?.copy.clone()));
        on.text(|WriteCleanMapping {}| Ok(clean::made(self.cleaned.as_ref())?.cleaned.mapping()?));

        let engine = &self.open;
        let analysis = &engine.analysis;
        on.answer(|GetOverview { scope, limit }| overview::overview(analysis, &engine.timeline, &scope, limit));
        on.answer(|GetTable { query, offset, limit }| engine.lists.table(analysis, &query, offset, limit));
        on.answer(|GetChart { query, offset, limit }| engine.timeline.chart(analysis, &query, offset, limit));
        on.answer(|GetCluster { toggled }| cluster::page(analysis, &toggled));
        on.answer(|GetMap { query }| map::map(analysis, &query));
        on.answer(|GetSuggestions { text }| jump::suggestions(analysis, &text));
        on.answer(|GetDetail { key }| detail::detail(analysis, &key));
        on.try_answer(|SurveyLogs { query, patterns, .. }| {
            Ok(engine.logs.survey(self.logs(&query), &query, patterns)?)
        });
        on.try_answer(|request: GetLogRows| Ok(engine.logs.rows(self.logs(&request.query), &request)?));
        on.try_answer(|request: GetYaml| self.yaml(&request));
        on.try_answer(|GetFieldColumn { yaml, line }| {
            engine.field_column(&yaml, line).map_err(|why| Refusal::Failed(why.into()))
        });
        on.answer(|CheckPath { path }| JsonPath::parse(&path).err().map(|error| error.to_string()));
        on.try_answer(|GetText { query, offset, limit }| Ok(self.text(&query)?.page(offset, limit)));
        on.try_answer(|SeekRow { query, target }| Ok(self.text(&query)?.seek(target)));

        on.text(|WriteCsv { query }| Ok(engine.lists.csv(analysis, &query)));
        on.text(|WriteReport { format, redaction, case }| match case {
            Some(case) => Ok(engine.short_report(&case, format, redaction)?),
            None => Ok(engine.report(format, redaction)?),
        });
        on.text(|WriteFinding { index, redaction }| Ok(engine.finding_as_markdown(index, redaction)?));
        on.file(|WriteObjects { query }| self.objects(&query));
        on.file(|WriteLog { place }| self.log(&place));
        on.file(|WriteLines { query }| self.lines(&query));
        self.answer_on_cases(&mut on, call);
        self.answer_on_comparisons(&mut on);
        on.finish()
    }

    fn yaml(&self, request: &GetYaml) -> Result<Yaml, Refusal> {
        let yaml = self.open.yaml(&request.key, request.managed_fields, request.secrets);
        yaml.ok_or_else(|| Refusal::Failed(format!("This dump holds no YAML of {}.", request.key)))
    }

    fn objects(&self, query: &ListQuery) -> Result<Slice, Refusal> {
        let items = self.open.lists.items(&self.open.analysis, query);
        let mut text = Vec::new();
        self.open.export(&items, Format::Yaml, ManagedFields::Omitted, Secrets::Hidden, &mut text)?;
        Ok(Slice::in_memory(text))
    }

    fn logs(&self, query: &LogQuery) -> logs::Subject<'_> {
        logs::Subject { analysis: &self.open.analysis, stream: self.open.stream_for(query) }
    }

    /// They may be more than memory holds, so they go through the store.
    fn lines(&self, query: &LogQuery) -> Result<Slice, Refusal> {
        let start = self.store.length();
        self.open.logs.write(self.logs(query), query, self.store.as_ref())?;
        Ok(Slice::whole(self.store.clone()).part(start..u64::MAX))
    }

    fn attach(&mut self, file: usize, call: &Call) {
        if let Some(text) = call.blobs.first() {
            self.open.attach(file, Slice::whole(text.clone()));
        }
    }

    fn text(&self, query: &TextQuery) -> Result<Rc<OpenText>, Refusal> {
        let (side, engine, place) = self.holder_of(&query.place);
        let file = origin(engine, &place)?.file;
        engine.open_text(&TextQuery { place, ..query.clone() }).map_err(|member| unavailable(side, file, member))
    }

    fn log(&self, place: &Place) -> Result<Slice, Refusal> {
        let (side, engine, place) = self.holder_of(place);
        let origin = origin(engine, &place)?;
        engine.bytes(origin).map_err(|member| unavailable(side, origin.file, member))
    }
}

/// Where in a dump a place lies, which may come from someone else's link.
fn origin(engine: &Engine, place: &Place) -> Result<Origin, Refusal> {
    match engine.resolve(place) {
        Ok(resolved) => Ok(resolved.text),
        Err(NotInDump) => Err(Refusal::Failed(NOT_IN_DUMP.into())),
    }
}

fn unavailable(side: Side, file: usize, member: Option<Packed>) -> Refusal {
    match member {
        Some(_) if side == Side::Compared => {
            Refusal::Failed("This text of the second dump was not kept. Open that dump by itself to read it.".into())
        }
        Some(member) => Refusal::Packed(PackedFile { file, member }),
        None => Refusal::Failed("That file has no text to show. The Sources screen says why.".into()),
    }
}
