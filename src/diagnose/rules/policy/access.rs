//! What the API server has denied a service account, and what the roles and bindings of a dump say to that.

use std::fmt;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::diagnose::rules::prelude::*;
use crate::model::selector::Selector;

const ACCOUNT_PREFIX: &str = "system:serviceaccount:";

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Account {
    pub namespace: String,
    pub name: String,
}

impl Account {
    pub fn user(&self) -> String {
        format!("{ACCOUNT_PREFIX}{}:{}", self.namespace, self.name)
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Request {
    pub account: Account,
    pub verb: String,
    /// Such as `pods` or `pods/log`, or a path such as `/metrics`.
    pub resource: String,
    pub group: String,
    /// Empty for a request that names no object.
    pub name: String,
    /// Empty at the cluster scope.
    pub namespace: String,
}

impl Request {
    pub fn may_be_denied_in(message: &str) -> bool {
        message.contains(ACCOUNT_PREFIX) && message.contains(" cannot ")
    }

    /// From the API server's words (k8s.io/apiserver/pkg/endpoints/handlers/responsewriters), which clients pass on
    /// with their quotes escaped any number of times. Before 1.12 they were `cannot list jobs.batch in the namespace`.
    pub fn denied_in(message: &str) -> Option<Self> {
        if !Self::may_be_denied_in(message) {
            return None;
        }
        let wording = pattern!(
            r#"(?:"([^" ]+)" is forbidden: )?User "system:serviceaccount:([\w.-]+):([\w.-]+)" cannot ([\w-]+) "#,
            r#"(?:resource "([^" ]+)" in API group "([\w.-]*)"|path "(/[^" ]*)"|([a-z]+)(?:\.([\w.-]+))?(/\w+)?)"#,
            r#"(?: in (?:the namespace|project) "([\w-]+)")?"#
        );
        let plain = message.replace('\\', "");
        let [name, home, account, verb, resource, group, path, old_resource, old_group, old_subresource, namespace] =
            groups(wording, &plain)?;
        Some(Self {
            account: Account { namespace: home.into(), name: account.into() },
            verb: verb.into(),
            resource: [resource, path, old_resource, old_subresource].concat(),
            group: [group, old_group].concat(),
            name: name.into(),
            namespace: namespace.into(),
        })
    }

    fn is_for_path(&self) -> bool {
        self.resource.starts_with('/')
    }

    /// As kubectl writes it: `deployments.apps/scale`.
    pub fn qualified_resource(&self) -> String {
        match self.resource.split_once('/') {
            _ if self.group.is_empty() => self.resource.clone(),
            Some((resource, subresource)) => format!("{resource}.{}/{subresource}", self.group),
            None => format!("{}.{}", self.resource, self.group),
        }
    }

    /// Whether a role's rule is about what is asked for, whatever the verb and the name.
    fn is_topic_of(&self, rule: Value) -> bool {
        if self.is_for_path() {
            return rule.each("nonResourceURLs").map(Value::text).any(|url| match url.strip_suffix('*') {
                Some(start) => self.resource.starts_with(start),
                None => url == self.resource,
            });
        }
        let subresource = self.resource.split_once('/').map(|(_, subresource)| subresource);
        let is_of_any_resource =
            || subresource.is_some() && rule.each("resources").any(|own| own.text().strip_prefix("*/") == subresource);
        lists(rule.get("apiGroups"), &self.group)
            && (lists(rule.get("resources"), &self.resource) || is_of_any_resource())
    }

    fn has_verb_and_name_of(&self, rule: Value) -> bool {
        let names = rule.get("resourceNames");
        lists(rule.get("verbs"), &self.verb)
            && (names.is_empty() || names.children().any(|name| name.text() == self.name))
    }
}

/// `list jobs.batch in namespace a`.
impl fmt::Display for Request {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{} {}", self.verb, self.qualified_resource())?;
        match &*self.namespace {
            _ if self.is_for_path() => Ok(()),
            "" => write!(out, " at the cluster scope"),
            namespace => write!(out, " in namespace {namespace}"),
        }
    }
}

fn lists(list: Value, wanted: &str) -> bool {
    list.children().any(|item| item.text() == wanted || item.text() == "*")
}

/// What the dump's roles and bindings say to a request. The later a refusal stands here, the more it tells.
#[derive(Clone, Copy)]
pub enum Ruling<'a> {
    Allowed,
    /// The dump lacks the bindings, or a role that they name.
    Unknown,
    NotGranted,
    /// This binding would allow it, were it in the request's namespace.
    OutOfScope(&'a Object),
    /// This binding names a role that does not exist.
    MissingRole(&'a Object),
    /// This rule of this role is about the resource, but has other verbs or names.
    TooNarrow(&'a Object, Value<'a>),
}

impl Ruling<'_> {
    fn weight(self) -> u8 {
        match self {
            Self::NotGranted => 0,
            Self::Unknown => 1,
            Self::OutOfScope(_) => 2,
            Self::MissingRole(_) => 3,
            Self::TooNarrow(..) => 4,
            Self::Allowed => 5,
        }
    }
}

pub struct Bindings<'a> {
    dump: &'a Dump,
    /// By the name of a user or a group, and by the namespace of a group's binding. A user's are all kept together,
    /// since one in the wrong namespace is worth naming.
    by_subject: FxHashMap<(String, String), Vec<&'a Object>>,
}

impl<'a> Bindings<'a> {
    pub fn of(dump: &'a Dump) -> Self {
        let mut by_subject = FxHashMap::<_, Vec<_>>::default();
        for binding in dump.stated(kinds::CLUSTER_ROLE_BINDING).chain(dump.stated(kinds::ROLE_BINDING)) {
            for subject in binding.root().each("subjects") {
                let mut name = subject.text_at("name").to_owned();
                if subject.text_at("kind") == "ServiceAccount" {
                    let namespace = subject.get("namespace").non_empty().unwrap_or(&binding.namespace).into();
                    name = Account { namespace, name }.user();
                }
                let scope = if subject.text_at("kind") == "Group" { &binding.namespace } else { "" };
                by_subject.entry((name, scope.to_owned())).or_default().push(binding);
            }
        }
        Self { dump, by_subject }
    }

    pub fn ruling(&self, request: &Request) -> Ruling<'a> {
        if self.by_subject.is_empty() {
            return Ruling::Unknown;
        }
        let subjects = [
            request.account.user(),
            format!("system:serviceaccounts:{}", request.account.namespace),
            "system:serviceaccounts".into(),
            "system:authenticated".into(),
        ];
        let keys = subjects.into_iter().cartesian_product([String::new(), request.namespace.clone()]);
        let bindings = keys.filter_map(|key| self.by_subject.get(&key)).flatten();
        let rulings = bindings.map(|binding| self.ruling_of(binding, request));
        rulings.max_by_key(|ruling| ruling.weight()).unwrap_or(Ruling::NotGranted)
    }

    fn ruling_of(&self, binding: &'a Object, request: &Request) -> Ruling<'a> {
        let is_in_scope = binding.is(kinds::CLUSTER_ROLE_BINDING)
            || (!request.namespace.is_empty() && *binding.namespace == request.namespace);
        match self.ruling_of_role(binding, request) {
            ruling if is_in_scope => ruling,
            // `describe` prints no namespace for a binding.
            Ruling::Allowed if binding.namespace.is_empty() && !request.namespace.is_empty() => Ruling::Unknown,
            Ruling::Allowed => Ruling::OutOfScope(binding),
            _ => Ruling::NotGranted,
        }
    }

    fn ruling_of_role(&self, binding: &'a Object, request: &Request) -> Ruling<'a> {
        let kind = if binding.at("roleRef.kind").text() == "Role" { kinds::ROLE } else { kinds::CLUSTER_ROLE };
        let role = self.dump.find_named(kind, &binding.namespace, binding.at("roleRef.name").text());
        let Some(role) = role.filter(|role| !role.is_inferred() && !role.former) else {
            return if self.dump.covers(kind, binding) { Ruling::MissingRole(binding) } else { Ruling::Unknown };
        };
        let mut ruling = if role.known("rules").is_some() { Ruling::NotGranted } else { Ruling::Unknown };
        for part in self.with_aggregated(role) {
            for rule in part.root().each("rules").filter(|rule| request.is_topic_of(*rule)) {
                if request.has_verb_and_name_of(rule) {
                    return Ruling::Allowed;
                }
                ruling = Ruling::TooNarrow(part, rule);
            }
        }
        ruling
    }

    /// A controller copies the rules of aggregated roles, but a dump of manifests shows them before it has.
    fn with_aggregated(&self, role: &'a Object) -> Vec<&'a Object> {
        let mut roles = Vec::new();
        let mut waiting = vec![role];
        let mut seen = FxHashSet::from_iter([role.id]);
        while let Some(role) = waiting.pop() {
            roles.push(role);
            if !role.at("rules").is_empty() {
                continue;
            }
            for selector in role.root().each("aggregationRule.clusterRoleSelectors").map(Selector::from_fields) {
                let selected =
                    self.dump.stated(kinds::CLUSTER_ROLE).filter(|part| selector.matches(part.at("metadata.labels")));
                waiting.extend(selected.filter(|part| seen.insert(part.id)));
            }
        }
        roles
    }
}
