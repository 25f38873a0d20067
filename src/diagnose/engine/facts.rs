//! What is worked out once for all rules.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use crate::cluster::Cluster;
use crate::cluster::certificates::Certificates;
use crate::diagnose::addresses::Directory;
use crate::diagnose::complaints::Complaints;
use crate::diagnose::harmless::Operators;
use crate::diagnose::outcome::Succession;
use crate::diagnose::providers::Providers;
use crate::diagnose::signs::Signs;
use crate::link::{Dump, ObjectId};

pub struct Facts<'a> {
    pub signs: Signs<'a>,
    pub succession: Succession,
    pub directory: Directory<'a>,
    pub complaints: Complaints<'a>,
    pub operators: Operators<'a>,
    pub providers: Providers<'a>,
    /// Each cluster of the dump, with its certificates.
    pub certificates: Vec<(Cluster<'a>, Certificates<'a>)>,
    /// The services that the pods of each owner are configured to use, as far as they were asked for.
    pub configured: RefCell<FxHashMap<ObjectId, Vec<ObjectId>>>,
}

impl<'a> Facts<'a> {
    pub fn new(dump: &'a Dump) -> Self {
        let succession = Succession::default();
        let directory = Directory::new(dump);
        let mut certificates = Vec::new();
        for cluster in Cluster::all(dump) {
            let own = cluster.certificates();
            certificates.push((cluster, own));
        }
        Self {
            signs: Signs::gather(dump, &succession),
            complaints: Complaints::gather(dump, &directory),
            operators: Operators::new(dump),
            providers: Providers::new(dump),
            configured: RefCell::default(),
            certificates,
            succession,
            directory,
        }
    }
}
