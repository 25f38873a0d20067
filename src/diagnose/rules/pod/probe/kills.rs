//! The restarts that a liveness or a startup probe causes.

use super::{Effect, Probe, Siblings, draft, probed_container};
use crate::diagnose::rules::prelude::*;

/// The exit codes for SIGKILL and SIGTERM, with which the kubelet ends a container.
const BY_SIGNAL: [i64; 2] = [137, 143];

pub fn check_kills<'a>(case: &Case<'a>, probe: Probe) -> Vec<Draft<'a>> {
    let mut siblings = Siblings::default();
    let mut drafts = Vec::new();
    for mut trouble in case.troubles() {
        let container = probed_container(&trouble, probe);
        let dependencies = case.failing_dependencies(trouble.object);
        let is_killed = trouble.has(|sign| probe.killed(sign)) || died_by_signal(&container);
        let deaths = case.signs(trouble.object).iter().filter(|sign| sign.is_death() && sign.concerns(&container));
        if is_killed && container.last_end().text_at("reason") != "OOMKilled" {
            if deaths.clone().any(|death| death.outcome.is_active()) {
                trouble.outcome = Outcome::Active;
            }
            case.add_effects(&mut trouble, |sign| {
                sign.concerns(&container) && (sign.is_death() || is_unreadiness(sign))
            });
            drafts.push(draft(case.dump, trouble, probe, Effect::Killed, &mut siblings).caused_by(dependencies));
            continue;
        }
        if probe == Probe::Startup {
            case.add_effects(&mut trouble, |sign| sign.concerns(&container) && is_unreadiness(sign));
        }
        // Without a kill, the probe of a crashing container fails because of the crash.
        drafts.push(
            draft(case.dump, trouble, probe, Effect::NoneYet, &mut siblings).follows(deaths).caused_by(dependencies),
        );
    }
    for pod in case.objects_with(Sign::is_crash) {
        if let Some(trouble) = killed_without_events(case, pod, probe, &mut siblings) {
            drafts.push(draft(case.dump, trouble, probe, Effect::Killed, &mut siblings));
        }
    }
    drafts
}

fn is_unreadiness(sign: &Sign) -> bool {
    sign.shows(Lapse::Unready) || Probe::Readiness.failed(sign)
}

fn died_by_signal(container: &Container) -> bool {
    let end = container.last_end();
    end.get("exitCode").integer().is_some_and(|code| BY_SIGNAL.contains(&code)) && end.text_at("reason") != "OOMKilled"
}

/// A container that keeps dying by a signal while its probe aims at a wrong port.
fn killed_without_events<'a>(
    case: &Case<'a>,
    pod: &'a Object,
    probe: Probe,
    siblings: &mut Siblings<'a>,
) -> Option<Trouble<'a>> {
    // The kubelet runs no liveness probe until the startup probe has passed.
    const IN_ORDER: [Probe; 2] = [Probe::Startup, Probe::Liveness];
    if case.signs(pod).iter().any(|sign| IN_ORDER.iter().any(|probe| probe.claims(sign).is_some())) {
        return None;
    }
    let container = case.select(pod, Sign::is_crash)?.container();
    if !died_by_signal(&container) {
        return None;
    }
    let misaimed =
        IN_ORDER.into_iter().find(|probe| siblings.other_ports(case.dump, pod, &container, *probe).is_some());
    let mut trouble =
        case.select(pod, |sign| misaimed == Some(probe) && sign.concerns(&container) && sign.is_death())?;
    case.add_effects(&mut trouble, |sign| sign.concerns(&container) && is_unreadiness(sign));
    Some(trouble)
}
