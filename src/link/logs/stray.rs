//! A pasted log that names no pod. Beside the only failing pod, it is likely that pod's.

use super::AttachedLog;
use crate::kinds::{self, Kind};
use crate::link::adoption::{Candidates, Piece, Stage, Wanted};
use crate::link::{Linker, LogId, ObjectId};
use crate::read::file::{File, Naming};

fn is_stray(attached: &AttachedLog, files: &[File]) -> bool {
    attached.pod.is_none() && files[attached.file].is_paste && attached.log(files).clues.naming == Naming::Stated
}

pub fn adopt(linker: &mut Linker, logs: &mut [AttachedLog], files: &[File]) {
    let mut stray_files: Vec<usize> = logs.iter().filter(|log| is_stray(log, files)).map(|log| log.file).collect();
    stray_files.dedup();
    if stray_files.is_empty() {
        return;
    }
    let with_logs: Vec<ObjectId> = logs.iter().filter_map(|attached| attached.pod).collect();
    let mut candidates = Candidates::default();
    for attached in logs.iter_mut().filter(|attached| is_stray(attached, files)) {
        let log = attached.log(files);
        let wanted = Wanted {
            kind: kinds::POD,
            namespace: &log.name.namespace,
            name_start: &log.clues.workload,
            stage: Some(Stage::Running),
            file: attached.file,
        };
        let Some(pod) = candidates.only_fit(linker, wanted).or_else(|| only_crashing(linker, wanted)) else { continue };
        // Of several files of logs, nothing tells which is the pod's.
        let is_beside = linker[pod].file == attached.file || stray_files.len() == 1;
        if is_beside && !with_logs.contains(&pod) {
            attached.pod = Some(pod);
            linker.note_guess(pod, Piece::Log);
        }
    }
}

/// Among the pods that only events tell of.
fn only_crashing(linker: &Linker, wanted: Wanted) -> Option<ObjectId> {
    let mut crashing = linker.all(kinds::POD).filter(|pod| {
        let mut warnings = linker.events_of(pod).filter(|event| event.warning);
        pod.is_inferred()
            && pod.file == wanted.file
            && pod.name.starts_with(wanted.name_start)
            && warnings.any(|event| Stage::of_warning(event.reason(), event.message()) == wanted.stage)
    });
    let first = crashing.next()?;
    crashing.next().is_none().then_some(first.id)
}

/// A failure needs a subject, so an unnamed pod stands for whatever wrote it. The log itself stays nobody's.
pub fn add_writers(linker: &mut Linker, logs: &[AttachedLog], files: &[File]) {
    for (attached, id) in logs.iter().zip(0..) {
        let log = attached.log(files);
        if log.clues.shows_failure && is_stray(attached, files) {
            let pod = linker.add_object(&Kind::of(kinds::POD), &log.name.namespace, "", attached.file);
            linker.object_mut(pod).logs.push(LogId(id));
        }
    }
}
