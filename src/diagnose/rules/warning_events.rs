use super::prelude::*;

pub const RULE: Rule = Rule {
    name: "warning-events",
    explanation: "Every Warning that no other rule explains, by workload and reason, so that none is lost. It is a warning where its \
        object is unhealthy with no other finding, or the event is recent and keeps repeating; otherwise `info`.",
    causes: &[],
    symptom: true,
    check,
};

fn check(case: &mut Case) {
    let dump = case.dump;
    let is_warning = |sign: &Sign| sign.event.is_some_and(|event| event.warning);
    for object in case.having(is_warning) {
        // An object may have thousands of different reasons, and the first few dozen tell enough.
        for round in 0..=50 {
            let Some(reason) = case.signs(object).iter().rfind(|sign| is_warning(sign)).map(|sign| sign.reason) else {
                break;
            };
            let Some(trouble) =
                case.take_from(object, |sign| is_warning(sign) && (sign.reason == reason || round == 50))
            else {
                break;
            };
            let times: i64 =
                trouble.signs.iter().filter_map(|sign| sign.event).map(|event| event.count.unwrap_or(1)).sum();
            let matters = !case.is_explained(object) && (object.health.is_bad() || times >= 5);
            let summary = format!(
                "{} had the warning {reason}{}.{}",
                object.title(),
                if times > 1 { format!(" {times} times") } else { String::new() },
                quoted(trouble.message())
            );
            let scope = format!("{} {reason}", dump.workload(object).id.0);
            case.report(
                Draft::new(trouble, summary)
                    .scope(scope)
                    .severity(if matters { Severity::Warning } else { Severity::Info })
                    .next([command::describe(object)]),
            );
        }
    }
}
