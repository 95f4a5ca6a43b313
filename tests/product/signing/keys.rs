//! Kinds of keys, and ways to hold them.

use super::team::{NAMESPACE, SIGNERS, Team};
#[cfg(unix)]
use crate::project::{GOLDPATH, Ran};

#[test]
fn each_kind_of_key_signs_and_only_what_it_signed_holds() {
    for (kind, bits) in [("rsa", "2048"), ("ecdsa", "256"), ("ecdsa", "384")] {
        let team = or_skip!(Team::unsigned());
        team.new_key("first", &["-t", kind, "-b", bits, "-N", ""]);
        let team = team.with_signed_main();
        team.gate().exits(0);
        let old = team.read(&format!("{}.sig", team.last_review("a")));
        team.output("a", 5).accept("first").exits(0);
        team.write(&format!("{}.sig", team.last_review("a")), old);
        team.gate().exits(1).matches_transcript();
    }
}

#[test]
fn other_kinds_are_refused_by_name() {
    for (kind, bits, name) in [("rsa", "1024", "1024 bits"), ("ecdsa", "521", "nistp521")] {
        let team = or_skip!(Team::unsigned());
        team.new_key("first", &["-t", kind, "-b", bits, "-N", ""]);
        team.write(SIGNERS, team.line("first", ""));
        team.accept("first").exits(2).says(name).says("use Ed25519");
    }
}

#[test]
fn a_certificate_counts_only_as_its_authority_issued_it() {
    let team = or_skip!(Team::signed());
    let authority = team.new_key("ca", &["-t", "rsa", "-b", "2048", "-N", ""]);
    let line = |options| team.line("ca", options).replace("ca@", "*@");
    team.set_signers(&(team.line("first", "") + &line("cert-authority")));
    let issue = |authority: &str, options: &[&str]| {
        let start = ["-q", "-s", authority, "-I", "badge"];
        team.tool(
            "ssh-keygen",
            &[&start, options, &[&team.key("holder")]].concat(),
        );
    };
    let holder = ["-n", "holder@example.com"];
    issue(&authority, &holder);
    team.output("a", 5)
        .accept("holder-cert.pub")
        .exits(0)
        .matches_transcript();
    team.gate().exits(0);
    for (options, cause) in [
        (&["-n", "holder@example.org"][..], "names no one"),
        (&[], "names no one"),
        (&["-n", "holder@example.com", "-h"], "is a host's"),
        (
            &["-n", "holder@example.com", "-V", "-2d:-1d"],
            "has expired",
        ),
        (
            &["-n", "holder@example.com", "-O", "force-command=true"],
            "critical options",
        ),
    ] {
        issue(&authority, options);
        team.resign("a", "holder-cert.pub", NAMESPACE, |text| text);
        team.goldpath(&["run"]).exits(1).says(cause);
    }
    issue(&team.key("holder"), &holder);
    for (key, cause) in [
        ("holder-cert.pub", "is not in"),
        ("ca", "may only issue certificates"),
    ] {
        team.resign("a", key, NAMESPACE, |text| text);
        team.goldpath(&["run"]).exits(1).says(cause);
    }
    issue(&authority, &holder);
    team.resign("a", "holder-cert.pub", NAMESPACE, |text| text);
    team.write(SIGNERS, line(""));
    team.goldpath(&["run"]).exits(1).matches_transcript();
}

#[test]
fn the_key_comes_from_git() {
    let team = or_skip!(Team::signed());
    team.git(&["config", "user.signingkey", "3AA5C34371567BD2"]);
    team.goldpath(&["sign", "--all"])
        .exits(2)
        .matches_transcript();
    team.git(&["config", "user.signingkey", "~/first"]);
    team.output("a", 5).goldpath(&["run"]).exits(1);
    team.goldpath(&["accept", "a"])
        .exits(0)
        .matches_transcript();
    team.gate().exits(0);
}

#[test]
#[cfg(unix)]
fn a_key_in_an_agent() {
    let team = or_skip!(Team::signed());
    or_skip!(crate::testing::program("ssh-agent"));
    let literal = format!("key::{}", team.home.read("first.pub").trim());
    team.git(&["config", "user.signingkey", &literal]);
    team.output("a", 5).goldpath(&["run"]).exits(1);
    team.goldpath(&["accept", "a"])
        .exits(2)
        .says("did not sign");
    // This agent lives as long as its command.
    let script = r#"ssh-add -q "$1" && "$2" accept a; code=$?; kill "$SSH_AGENT_PID"; exit $code"#;
    team.tool(
        "ssh-agent",
        &["sh", "-c", script, "sh", &team.key("first"), GOLDPATH],
    );
    team.gate().exits(0);
}

#[test]
#[cfg(unix)]
fn one_passphrase_covers_a_review_and_a_wrong_one_loses_nothing() {
    let team = or_skip!(Team::unsigned());
    let key = team.new_key("first", &["-t", "ed25519", "-a", "1", "-N", "open sesame"]);
    team.write(SIGNERS, team.line("first", ""));
    let ask = team.script("ask", r#"echo asked >> "$HOME/log"; echo "$PHRASE""#);
    let review = |phrase| {
        let mut command = team.reviewer(&["--key", &key], "a\na\n");
        Ran::of(
            command
                .env("SSH_ASKPASS", &ask)
                .env("SSH_ASKPASS_REQUIRE", "force")
                .env("PHRASE", phrase),
        )
    };
    team.goldpath(&["run"]).exits(1);
    review("wrong").exits(2).says("kept, unsigned");
    team.home.write("log", "");
    review("open sesame").exits(0).matches_transcript();
    assert_eq!(team.home.read("log"), "asked\n");
    team.goldpath(&["run"]).exits(0);
}

#[test]
fn a_list_that_cannot_be_read_is_an_error() {
    let team = or_skip!(Team::signed());
    for list in [
        "",
        "# nobody\n",
        &team.line("first", "valid-until=\"20200101\""),
    ] {
        team.write(SIGNERS, list);
        team.goldpath(&["run"]).exits(2).matches_transcript();
    }
    team.write(
        SIGNERS,
        format!("# goldpath: require-touch\n{}", team.line("first", "")),
    );
    team.goldpath(&["run"]).exits(1).matches_transcript();
}
