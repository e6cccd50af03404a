use super::{check_links, check_unseen};
use crate::support::Files;

const TOOL: Files<'_> = &[
    (
        "src/Base.php",
        "<?php\nuse Symfony\\Component\\Console\\Command\\Command;\nabstract class Base extends Command {}",
    ),
    ("src/Dig.php", "<?php\nclass Dig extends Base { protected function execute() {} }"),
    ("src/Stray.php", "<?php\nclass Stray extends Base {}"),
    ("src/Shed.php", "<?php\nclass Shed { function commands() { return [new Dig()]; } }"),
    ("src/Kernel.php", "<?php\nuse Symfony\\Component\\HttpKernel\\Kernel;\nfunction boot(Kernel $kernel) {}"),
];

#[test]
fn a_command_is_called_back_once_code_makes_it() {
    let rules = ["console command", "console callback"];
    check_links(&TOOL[..4], &rules, &["Shed.commands:2 -> Dig", "Dig:2 -> Dig.execute"]);
    check_unseen(&TOOL[..4], &["Stray"]);
}

#[test]
fn an_application_is_never_found_by_scanning() {
    check_unseen(
        &[("src/Tool.php", "<?php\nuse Symfony\\Component\\Console\\Application;\nclass Tool extends Application {}")],
        &[],
    );
}

#[test]
fn a_kernel_may_find_any_command() {
    check_unseen(TOOL, &["Base", "Dig", "Stray"]);
}
