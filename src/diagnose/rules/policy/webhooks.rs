//! Admission webhooks, the services that serve them, and the objects on whose behalf they could not be called.

use rustc_hash::FxHashMap;

use crate::diagnose::rules::prelude::*;

/// The API server's words (k8s.io/apiserver/pkg/util/webhook). Before 1.14 they were the second.
const FAILED_CALLS: [&str; 2] = ["failed calling webhook", "failed calling admission webhook"];
const DEFAULT_PORT: i64 = 443;

/// Where the API server sends a webhook's requests.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Address<'a> {
    pub namespace: &'a str,
    pub service: &'a str,
    pub port: i64,
}

impl<'a> Address<'a> {
    pub fn find_service(self, dump: &'a Dump) -> Option<&'a Object> {
        let service = dump.find_named(kinds::SERVICE, self.namespace, self.service)?;
        (!service.is_inferred() && !service.former).then_some(service)
    }
}

/// One that a service of the cluster serves.
pub struct Webhook<'a> {
    pub name: &'a str,
    pub address: Address<'a>,
    /// `None` where only a message tells of the webhook.
    pub configuration: Option<&'a Object>,
    /// Its entry in the configuration.
    pub entry: Value<'a>,
    /// What is refused at capture, because the call fails.
    pub refused: Vec<Trouble<'a>>,
}

impl Webhook<'_> {
    pub fn has_failure(&self, phrases: &[&str]) -> bool {
        self.refused.iter().any(|trouble| trouble.has(|sign| sign.says(phrases)))
    }
}

/// Those of the dump's configurations, and those that only failed calls name.
pub fn all<'a>(case: &Case<'a>) -> Vec<Webhook<'a>> {
    let mut webhooks = configured(case.dump);
    let mut places = FxHashMap::default();
    for (place, webhook) in webhooks.iter().enumerate() {
        places.entry((webhook.name, Some(webhook.address))).or_insert(place);
        places.entry((webhook.name, None)).or_insert(place);
    }
    let is_refusal = |sign: &Sign| sign.outcome.is_active() && sign.says(&FAILED_CALLS);
    for object in case.objects_with(is_refusal) {
        let Some(refusals) = case.select(object, is_refusal) else { continue };
        for (call, trouble) in refusals.split_by(|sign| failed_call(sign.message)) {
            let Some((name, address)) = call else { continue };
            if let Some(place) = places.get(&(name, address)) {
                webhooks[*place].refused.push(trouble);
            } else if let Some(address) = address {
                places.insert((name, Some(address)), webhooks.len());
                let refused = vec![trouble];
                webhooks.push(Webhook { name, address, configuration: None, entry: Value::default(), refused });
            }
        }
    }
    webhooks
}

fn configured(dump: &Dump) -> Vec<Webhook<'_>> {
    let mutating = dump.stated(kinds::MUTATING_WEBHOOK_CONFIGURATION);
    let mut webhooks = Vec::new();
    for configuration in mutating.chain(dump.stated(kinds::VALIDATING_WEBHOOK_CONFIGURATION)) {
        for entry in configuration.root().each("webhooks") {
            let reference = entry.at("clientConfig.service");
            let Some(service) = reference.get("name").non_empty() else { continue };
            let port = reference.get("port").integer().unwrap_or(DEFAULT_PORT);
            webhooks.push(Webhook {
                name: entry.text_at("name"),
                address: Address { namespace: reference.text_at("namespace"), service, port },
                configuration: Some(configuration),
                entry,
                refused: Vec::new(),
            });
        }
    }
    webhooks
}

/// The webhook's name, and its address where the message has one.
fn failed_call(message: &str) -> Option<(&str, Option<Address<'_>>)> {
    let [name, rest] = groups(pattern!(r#"failed calling (?:admission )?webhook \\*"([\w.-]+)(.*)"#), message)?;
    let url = groups(pattern!(r"https://([\w-]+)\.([\w-]+)\.svc(?::(\d+))?"), rest);
    let address = url.map(|[service, namespace, port]| Address {
        namespace,
        service,
        port: port.parse().unwrap_or(DEFAULT_PORT),
    });
    Some((name, address))
}
