//! What the name, address or id that a file gives for its cluster is worth, and what to call it.

use crate::base::text::Text;
use crate::formats::{Definition, Format};
use memchr::memmem;

/// How far a cluster's name reaches.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Reach {
    /// A public address or a cloud id: one cluster, wherever it is written.
    Global,
    /// A Kubernetes name or a private address, which each environment has for a cluster of its own.
    Environment,
    /// Any other word. It tells clusters apart, and proves nothing.
    Unknown,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Identity {
    /// It depends on nothing but what the definition declares.
    pub label: Text,
    pub reach: Reach,
}

impl Identity {
    pub fn of(definition: &Definition) -> Option<Self> {
        Some(Self::new(definition.format, definition.cluster.as_ref()?))
    }

    pub fn new(format: Format, declared: &Text) -> Self {
        if cfg!(not(feature = "files")) {
            return Self { label: declared.clone(), reach: Reach::Unknown };
        }
        // Terraform's reader puts the name of a `.tfvars` file after the cluster's.
        let (name, variant) = declared.split_at(memmem::find(declared.as_bytes(), b" (").unwrap_or(declared.len()));
        let (short, reach) = match format {
            Format::Strimzi
            | Format::EventStreams
            | Format::RedpandaOperator
            | Format::ConfluentForKubernetes
            | Format::CrossplaneKafka
            | Format::CrossplaneConfluent
            | Format::Koperator => (None, Reach::Environment),
            Format::TerraformConfluent | Format::TerraformAiven if is_cloud_id(name) => (None, Reach::Global),
            Format::TerraformMsk | Format::CloudFormation if name.starts_with("arn:") => (None, Reach::Global),
            Format::TerraformKafka | Format::TerraformRedpanda => match addresses(name).next() {
                Some(first) => (Some(first.label()), first.reach()),
                None => (None, Reach::Unknown),
            },
            _ => (None, Reach::Unknown),
        };
        Self { label: short.map_or_else(|| declared.clone(), |short| (short + variant).into()), reach }
    }
}

/// Confluent's `lkc-…`, or Aiven's `project/service`. A reference to either holds a dot.
fn is_cloud_id(name: &str) -> bool {
    (name.starts_with("lkc-") || name.contains('/'))
        && name.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '-' | '_' | '/'))
}

/// Whether a script's way to its brokers names the cluster that a file declares.
pub fn leads_to(route: &str, declared: &str) -> bool {
    let mut words = route.split([' ', ',', '/', '=']);
    // Strimzi's services and pods are named so.
    let prefix = format!("{declared}-kafka-");
    words.any(|word| {
        word.starts_with(&prefix)
            || addresses(declared).any(|own| own.host.contains('.') && !own.is_numeric() && word == own.written)
    })
}

struct Address<'a> {
    /// Without a scheme or a path.
    written: &'a str,
    host: &'a str,
}

fn addresses(list: &str) -> impl Iterator<Item = Address<'_>> {
    list.split(',').filter_map(|entry| {
        let after_scheme = entry.split_once("://").map(|(_, rest)| rest);
        let written = after_scheme.unwrap_or(entry).trim().split('/').next()?;
        let with_port = written.rsplit_once(':').filter(|(_, port)| port.parse::<u16>().is_ok());
        let host = with_port.map(|(host, _)| host).or(after_scheme.map(|_| written))?;
        Some(Address { written, host: host.trim_end_matches('.') })
    })
}

impl Address<'_> {
    fn is_numeric(&self) -> bool {
        self.ip().is_some()
    }

    fn ip(&self) -> Option<std::net::IpAddr> {
        self.host.trim_matches(['[', ']']).parse().ok()
    }

    fn reach(&self) -> Reach {
        let is_public = match (self.ip(), self.parts().as_slice()) {
            (Some(std::net::IpAddr::V4(ip)), _) => {
                !(ip.is_loopback() || ip.is_private() || ip.is_link_local() || ip.is_unspecified())
            }
            (Some(_), _) | (_, [_] | [.., "local" | "localhost" | "localdomain" | "internal" | "consul" | "lan"]) => {
                false
            }
            // Many of Confluent's clusters stand behind one such address.
            (_, [first, .., "confluent", "cloud"]) => !first.starts_with("pkc-"),
            // Otherwise it is a Kubernetes service and its namespace.
            (_, [_, last]) => matches!(*last, "com" | "net" | "org" | "io"),
            (_, parts) => !parts.contains(&"svc"),
        };
        if is_public { Reach::Global } else { Reach::Environment }
    }

    fn parts(&self) -> Vec<&str> {
        self.host.split('.').collect()
    }

    /// Drops what the brokers and listeners of one cluster differ in, where the address has a known shape.
    fn label(&self) -> String {
        match self.parts().as_slice() {
            [.., service, namespace, "svc"] | [.., service, namespace, "svc", "cluster", "local"] => {
                format!("{service}.{namespace}")
            }
            [.., service, namespace, "svc", "cluster", domain] => format!("{service}.{namespace}.{domain}"),
            // Amazon MSK
            [_, name, id, _, "kafka", _, "amazonaws", "com"] => format!("{name}.{id}"),
            _ => self.written.into(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_has_a_label_and_a_reach() {
        use Reach::{Environment, Global};
        for (list, label, reach) in [
            ("b-1.bus.x1y2z3.c4.kafka.eu-west-1.amazonaws.com:9094,b-2.bus:9094", "bus.x1y2z3", Global),
            ("a.example.com:9092,b.example.com:9092", "a.example.com:9092", Global),
            ("https://api.example.com/v1", "api.example.com", Global),
            ("203.0.113.7:9092", "203.0.113.7:9092", Global),
            ("kafka-0.kafka.bus.svc.cluster.local:9092", "kafka.bus", Environment),
            ("kafka-0.kafka.bus.svc.cluster.aws:9092", "kafka.bus.aws", Environment),
            ("kafka.bus.svc:9092", "kafka.bus", Environment),
            ("kafka.bus:9092", "kafka.bus:9092", Environment),
            ("PLAINTEXT://kafka:9092", "kafka:9092", Environment),
            ("127.0.0.1:19092", "127.0.0.1:19092", Environment),
            ("[::1]:9092", "[::1]:9092", Environment),
            ("10.0.0.4:9092", "10.0.0.4:9092", Environment),
            ("host.docker.internal:9092", "host.docker.internal:9092", Environment),
            ("pkc-1.eu.aws.confluent.cloud:9092", "pkc-1.eu.aws.confluent.cloud:9092", Environment),
        ] {
            let first = addresses(list).next().unwrap();
            assert_eq!((&*first.label(), first.reach()), (label, reach), "{list}");
        }
        assert!(addresses("module.bus.kafka").next().is_none());
    }
}
