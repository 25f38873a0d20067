//! What the user chooses with a switch of the page, or a flag of the command line.

use serde::{Deserialize, Serialize};

/// Whether what identifies a site is replaced by stand-ins.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default, Serialize, Deserialize)]
pub enum Redaction {
    #[default]
    Off,
    On,
}

impl Redaction {
    pub fn on_if(chosen: bool) -> Self {
        if chosen { Self::On } else { Self::Off }
    }
}

/// The values of Secrets.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default, Serialize, Deserialize)]
pub enum Secrets {
    #[default]
    Hidden,
    Shown,
}

impl Secrets {
    pub fn shown_if(chosen: bool) -> Self {
        if chosen { Self::Shown } else { Self::Hidden }
    }
}

/// The record of who set each field.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default, Serialize, Deserialize)]
pub enum ManagedFields {
    #[default]
    Omitted,
    Kept,
}

impl ManagedFields {
    pub fn kept_if(chosen: bool) -> Self {
        if chosen { Self::Kept } else { Self::Omitted }
    }
}

/// Fields that change by themselves, in a comparison.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default, Serialize, Deserialize)]
pub enum Noise {
    #[default]
    Hidden,
    Shown,
}

impl Noise {
    pub fn shown_if(chosen: bool) -> Self {
        if chosen { Self::Shown } else { Self::Hidden }
    }
}
