//! CreateAcls and DeleteAcls. ACLs are judged and kept; they are not enforced on the simulation's clients.

use super::{INVALID_REQUEST, concentration_rules::NOT_FOUND};
use crate::base::text::quoted;
use crate::cluster::acls::Reach;
use crate::cluster::mutation::Mutation;
use crate::cluster::{Cluster, Decision, Scope};
use crate::model::finding::{Finding, rules};
use crate::model::settings::GatewaySecurity;
use crate::model::{Acl, ErrorCode, Field, Topic, virtual_cluster};

rules! {
    ON_CONCENTRATED = "acl-on-concentrated-topic", Gateway, Error,
        "Under delegated security, a concentrated topic cannot have an ACL.",
        "The broker enforces ACLs then, and it sees only the backing topic. Keep the topic physical, or let the \
         gateway manage security.";
    COVERS_CONCENTRATED = "acl-covers-concentrated-topic", Risk, Warning,
        "Under delegated security, an ACL covers a concentrated topic that it cannot protect.",
        "The broker never sees the logical name, so the ACL has no effect on that topic.";
}

fn in_scope(acl: &Acl, scope: &Scope) -> Acl {
    Acl { v_cluster: virtual_cluster(acl.v_cluster.clone().or(scope.v_cluster.clone())), ..acl.clone() }
}

fn covers(acl: &Acl, topic: &str) -> Finding {
    let message =
        format!("the ACL on {} has no effect on the concentrated topic {}", quoted(&acl.topic), quoted(topic));
    COVERS_CONCENTRATED.finding(message).help("keep that topic physical, or use gateway.security: managed")
}

impl Cluster {
    fn is_delegated(&self) -> bool {
        self.context.settings.gateway.security == Some(GatewaySecurity::Delegated)
    }

    pub(crate) fn decide_create_acl(&self, acl: &Acl, scope: &Scope) -> Decision {
        let acl = in_scope(acl, scope);
        let mut decision = Decision::default();
        decision.findings.extend(self.needs_kafka_protocol("ACLs on topics; a stream has permissions"));
        self.enter_virtual_cluster(&acl.v_cluster, &mut decision);
        if !acl.principal.contains(':') {
            let finding = INVALID_REQUEST
                .refusal(ErrorCode::InvalidRequest, format!("the principal {} has no type", quoted(&acl.principal)));
            let finding = finding.on(Field::Other("principal")).help("write it like User:billing");
            // A variable may bring its own type.
            let is_variable = acl.principal.contains(['$', '{']);
            decision.findings.push(if is_variable {
                finding
            } else {
                finding.suggest(format!("User:{}", acl.principal)).safely()
            });
        }
        if acl.topic.is_empty() {
            decision.findings.push(
                INVALID_REQUEST.refusal(ErrorCode::InvalidRequest, "the ACL names no topic").on(Field::Other("topic")),
            );
        }
        decision.findings.extend(self.check_concentrated(&acl).map(|finding| finding.on(Field::Other("topic"))));
        decision.mutations.push(Mutation::AddAcl(acl.clone()));
        decision.about(&acl.topic, &acl.v_cluster)
    }

    pub(crate) fn check_concentrated(&self, acl: &Acl) -> Option<Finding> {
        if !self.is_delegated() {
            return None;
        }
        if let Reach::Prefix(prefix) = Reach::of(acl) {
            return self.topics.first_concentrated(&acl.v_cluster, &prefix).map(|name| covers(acl, name));
        }
        self.topics.find(acl.v_cluster.as_deref(), &acl.topic)?.mapping.as_ref()?;
        let message =
            format!("{} is concentrated, so under delegated security it cannot have an ACL", quoted(&acl.topic));
        let finding = ON_CONCENTRATED.refusal(ErrorCode::InvalidRequest, message);
        Some(finding.help("give the topic a name that no rule matches, or use gateway.security: managed"))
    }

    /// Warns about ACLs that already exist on a topic that is being concentrated.
    pub(super) fn warn_of_acls(&self, topic: &Topic, findings: &mut Vec<Finding>) {
        if self.is_delegated() {
            let acl = self.acls.oldest_covering(&topic.v_cluster, &topic.name);
            findings.extend(acl.map(|acl| covers(acl, &topic.name).on(Field::Name)));
        }
    }

    pub(crate) fn decide_delete_acl(&self, acl: &Acl, scope: &Scope) -> Decision {
        let acl = in_scope(acl, scope);
        if !self.acls.contains(&acl) {
            return Decision::refused(NOT_FOUND.refusal(ErrorCode::ResourceNotFound, "there is no such ACL"));
        }
        Decision { mutations: vec![Mutation::RemoveAcl(acl)], ..Decision::default() }
    }
}
