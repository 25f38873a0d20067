//! The requests about cases.

use super::call::Dispatch;
use super::{Call, Refusal, Session};
use crate::api::protocol::Progress;
use crate::api::questions::{
    CleanCase, GetCase, GetCaseToClean, MakePin, OpenCaseFiles, ReadCase, UnpackCaseFile, WriteCase, WriteCaseFile,
};
use crate::api::view::OpenedCaseFile;
use crate::engine::case::file;
use crate::report::case::document;
use crate::source::bytes::Input;

impl Session {
    pub(super) fn answer_on_cases(&mut self, on: &mut Dispatch, call: &Call) {
        on.try_answer(|MakePin { target, records }| self.open.pin(&target, &records).map_err(Refusal::Failed));
        on.answer(|GetCase { records, .. }| self.open.case_page(&records));
        on.try_answer(|WriteCase { case }| Ok(document::write(&case)?));
        on.try_answer(|ReadCase { text }| {
            document::read(text.as_bytes()).map_err(|clause| Refusal::Failed(format!("The kept case {clause}")))
        });
        on.try_answer(|GetCaseToClean { case }| Ok(self.open.case_to_clean(case)?));
        on.try_answer(|CleanCase { case }| {
            let made = self.cleaned.as_mut().ok_or(Refusal::Failed("No clean copy has been made.".into()))?;
            Ok(self.open.cleaned_case(&case, &mut made.cleaned)?)
        });
        on.answer(|OpenCaseFiles { paths }| {
            let opened = |(position, input)| Some(OpenedCaseFile { position, ..file::open(input)? });
            inputs(paths, call).iter().enumerate().filter_map(opened).collect()
        });
        on.file(|UnpackCaseFile { path }| {
            let input = inputs(vec![path], call).pop().ok_or(Refusal::Failed("The case file is gone.".into()))?;
            Ok(file::unpack(&input, &self.store, &progress(call))?)
        });
        on.file(|WriteCaseFile { text, paths }| {
            Ok(file::write(&text, &inputs(paths, call), &self.store, &progress(call))?)
        });
    }
}

fn inputs(paths: Vec<String>, call: &Call) -> Vec<Input> {
    paths.into_iter().zip(call.blobs).map(|(path, bytes)| Input { path, bytes: bytes.clone() }).collect()
}

fn progress(call: &Call) -> impl Fn(u64) {
    let total = call.total_bytes();
    move |bytes| call.report_progress(Progress { bytes, ..Progress::default() }, total)
}
