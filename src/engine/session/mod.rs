//! The worker's side of the protocol, apart from the browser: which code answers which request.

mod call;
mod case;
mod clean;
mod passes;

use std::rc::Rc;

use call::Dispatch;
pub use call::{Call, Refusal, Reply};

use super::Engine;
use crate::api::choices::{ManagedFields, Noise, Secrets};
use crate::api::protocol::{Packed, PackedFile, Side};
use crate::api::questions::*;
use crate::api::view::{Comparison, Format, ListQuery, LogQuery, NotInDump, Place, TextQuery, Yaml};
use crate::model::json_path::JsonPath;
use crate::model::origin::Origin;
use crate::screens::text::OpenText;
use crate::screens::{cluster, compare, detail, jump, logs, map, overview};
use crate::source::bytes::{Slice, Store};

const NOT_IN_DUMP: &str = "This dump does not hold the text that the link names. It may be a link to another dump.";

pub struct Session {
    store: Rc<dyn Store>,
    open: Engine,
    compared: Engine,
    cleaned: Option<clean::Kept>,
}

impl Session {
    pub fn new(store: Rc<dyn Store>) -> Self {
        Self { open: Engine::new(store.clone()), compared: Engine::new(store.clone()), cleaned: None, store }
    }

    pub fn reply_to(&mut self, call: &Call) -> Result<Reply, Refusal> {
        let mut on = Dispatch::new(call);
        on.answer(|request: AddFiles| passes::add_files(self.engine_mut(request.side), &request, call));
        on.answer(|ForgetCompared {}| self.compared = Engine::new(self.store.clone()));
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
        on.answer(|GetMap { scope, centre }| map::map(analysis, &scope, &centre));
        on.answer(|GetComparison { noise, earlier }| self.comparison(noise, earlier));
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
        on.answer(|CheckPath { path }| JsonPath::parse(&path).err().map(|error| error.to_string()).unwrap_or_default());
        on.try_answer(|GetText { query, offset, limit }| Ok(self.text(&query)?.page(offset, limit)));
        on.try_answer(|SeekRow { query, target }| Ok(self.text(&query)?.seek(target)));

        on.text(|WriteCsv { query }| Ok(engine.lists.csv(analysis, &query)));
        on.text(|WriteReport { format, redaction, case }| match case {
            Some(case) => Ok(engine.short_report(&case, format, redaction)?),
            None => Ok(engine.report(format, redaction)?),
        });
        on.text(|WriteFinding { index, redaction }| Ok(engine.finding_as_markdown(index, redaction)?));
        on.text(|request: WriteComparison| self.written_comparison(&request));
        on.file(|WriteObjects { query }| self.objects(&query));
        on.file(|WriteLog { place }| self.log(&place));
        on.file(|WriteLines { query }| self.lines(&query));
        self.answer_on_cases(&mut on, call);
        on.finish()
    }

    fn engine_mut(&mut self, side: Side) -> &mut Engine {
        match side {
            Side::Open => &mut self.open,
            Side::Compared => &mut self.compared,
        }
    }

    fn earlier_and_later(&self, earlier: Side) -> (&Engine, &Engine) {
        match earlier {
            Side::Open => (&self.open, &self.compared),
            Side::Compared => (&self.compared, &self.open),
        }
    }

    fn comparison(&self, noise: Noise, earlier: Side) -> Comparison {
        let (earlier, later) = self.earlier_and_later(earlier);
        compare::view(&earlier.analysis, &later.analysis, noise == Noise::Shown)
    }

    fn written_comparison(&self, request: &WriteComparison) -> Result<String, Refusal> {
        let (earlier, later) = self.earlier_and_later(request.earlier);
        Ok(earlier.diff(later, request.format, request.noise, request.redaction)?)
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
        let file = self.origin(&query.place)?.file;
        self.open.open_text(query).map_err(|member| unavailable(file, member))
    }

    fn log(&self, place: &Place) -> Result<Slice, Refusal> {
        let origin = self.origin(place)?;
        self.open.bytes(origin).map_err(|member| unavailable(origin.file, member))
    }

    /// Where in this dump a place lies, which may come from someone else's link.
    fn origin(&self, place: &Place) -> Result<Origin, Refusal> {
        match self.open.resolve(place) {
            Ok(resolved) => Ok(resolved.text),
            Err(NotInDump) => Err(Refusal::Failed(NOT_IN_DUMP.into())),
        }
    }
}

fn unavailable(file: usize, member: Option<Packed>) -> Refusal {
    match member {
        Some(member) => Refusal::Packed(PackedFile { file, member }),
        None => Refusal::Failed("That file has no text to show. The Sources screen says why.".into()),
    }
}
