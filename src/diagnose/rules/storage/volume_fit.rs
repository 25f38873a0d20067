//! Which PersistentVolume comes nearest to fitting a claim, and in what it differs.

use crate::diagnose::rules::prelude::*;
use crate::model::quantity;
use crate::model::selector::Selector;

pub const STORAGE_CLASS: Cause =
    Cause::new("storage-class", "its class does not exist, or the volume that would fit has another");
pub const CAPACITY: Cause = Cause::new("capacity", "the nearest volume is too small");
pub const ACCESS_MODE: Cause =
    Cause::new("access-mode", "the nearest volume lacks an access mode, or has another volume mode");
pub const SELECTOR: Cause = Cause::new("selector", "the nearest volume does not match the claim's selector");
pub const ALREADY_BOUND: Cause = Cause::new("already-bound", "the volume that would fit belongs to another claim");

/// Of claims with volumes, in one dump.
const MOST_COMPARISONS: usize = 200_000;

pub struct Difference {
    pub cause: Cause,
    /// What follows "it", said of the volume.
    pub words: String,
}

pub struct Misfit<'a> {
    pub volume: &'a Object,
    pub differences: Vec<Difference>,
}

impl Misfit<'_> {
    pub fn differs_in(&self, cause: Cause) -> bool {
        self.differences.iter().any(|difference| difference.cause == cause)
    }
}

pub enum Nearest<'a> {
    Volume(Misfit<'a>),
    /// It is free, and fits as far as the claim's form tells. `describe` prints no request for a pending claim.
    Untold(&'a Object),
    None,
    /// The dump has too many claims and volumes to compare them all.
    NotCompared,
}

impl Nearest<'_> {
    pub fn is_of_same_class(&self) -> bool {
        match self {
            Self::Volume(misfit) => !misfit.differs_in(STORAGE_CLASS),
            Self::Untold(_) => true,
            Self::None | Self::NotCompared => false,
        }
    }
}

pub struct Volumes<'a> {
    dump: &'a Dump,
    all: Vec<&'a Object>,
    comparisons_left: usize,
}

impl<'a> Volumes<'a> {
    pub fn new(dump: &'a Dump) -> Self {
        Self { dump, all: dump.stated(kinds::PERSISTENT_VOLUME).collect(), comparisons_left: MOST_COMPARISONS }
    }

    pub fn nearest(&mut self, claim: &Object) -> Nearest<'a> {
        if let Some(name) = claim.at("spec.volumeName").non_empty() {
            let named = self.dump.find_named(kinds::PERSISTENT_VOLUME, "", name).filter(|volume| !volume.is_inferred());
            return nearest_of(claim, named.as_slice());
        }
        if claim.is_inferred() || claim.form == Form::Cut {
            return Nearest::None;
        }
        let Some(left) = self.comparisons_left.checked_sub(self.all.len()) else { return Nearest::NotCompared };
        self.comparisons_left = left;
        nearest_of(claim, &self.all)
    }
}

fn nearest_of<'a>(claim: &Object, volumes: &[&'a Object]) -> Nearest<'a> {
    let misfits = volumes.iter().map(|volume| Misfit { volume, differences: differences(claim, volume) });
    // A volume of another class is worth naming only where nothing else is wrong with it.
    let comparable = misfits.filter(|misfit| !misfit.differs_in(STORAGE_CLASS) || misfit.differences.len() == 1);
    let distance = |misfit: &Misfit| {
        (misfit.differs_in(STORAGE_CLASS), misfit.differs_in(ALREADY_BOUND), misfit.differences.len())
    };
    match comparable.min_by_key(distance) {
        Some(misfit) if !misfit.differences.is_empty() => Nearest::Volume(misfit),
        Some(misfit) if !claim.form.is_complete() => Nearest::Untold(misfit.volume),
        _ => Nearest::None,
    }
}

fn differences(claim: &Object, volume: &Object) -> Vec<Difference> {
    let mut found = Vec::new();
    let mut add = |cause, words: String| found.push(Difference { cause, words });
    let (class, offered) = (claim.at("spec.storageClassName").text(), volume.at("spec.storageClassName").text());
    if class != offered {
        add(STORAGE_CLASS, format!("has the class \"{offered}\" where the claim asks for \"{class}\""));
    }
    let (wanted, size) =
        (claim.at("spec.resources.requests.storage").text(), volume.at("spec.capacity.storage").text());
    if quantity::parse(wanted).zip(quantity::parse(size)).is_some_and(|(wanted, size)| wanted > size) {
        add(CAPACITY, format!("holds {size} where the claim asks for {wanted}"));
    }
    let offers = |mode: &Value| volume.root().each("spec.accessModes").any(|own| own.text() == mode.text());
    if let Some(mode) = claim.root().each("spec.accessModes").find(|mode| !offers(mode)) {
        add(ACCESS_MODE, format!("does not offer {}", mode.text()));
    }
    let is_read_only = volume.root().each("spec.accessModes").map(Value::text).eq(["ReadOnlyMany"]);
    if is_read_only && claim.known("spec.accessModes").is_none() {
        add(ACCESS_MODE, "offers only ReadOnlyMany".into());
    }
    let (wanted, mode) = (claim.at("spec.volumeMode").text(), volume.at("spec.volumeMode").text());
    if wanted != mode && !wanted.is_empty() && !mode.is_empty() {
        add(ACCESS_MODE, format!("has the volume mode {mode} where the claim asks for {wanted}"));
    }
    if volume.labels().is_some_and(|labels| !Selector::from_fields(claim.at("spec.selector")).matches(labels)) {
        add(SELECTOR, "lacks the labels that the claim selects".into());
    }
    let holder = volume.at("spec.claimRef");
    let (namespace, name) = (holder.text_at("namespace"), holder.text_at("name"));
    if holder.exists() && (namespace != &*claim.namespace || name != &*claim.name || volume.status == "Released") {
        add(ALREADY_BOUND, format!("belongs to the claim {namespace}/{name}"));
    }
    found
}
