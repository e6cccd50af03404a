//! ASP.NET Core and the host's container. A test that builds either may run every controller, page and scanned service.

use depgraph_core::{FileId, LinkRule, Target};

use crate::frameworks::description::Framework;
use crate::frameworks::description::Rule::BootedBy;
use crate::frameworks::keys::{is_any_name, is_any_path};
use crate::frameworks::links::Links;
use crate::frameworks::program::is_type;
use crate::frameworks::stacks::injection::{Resources, boot_with, marked_classes};

const SERVICE: LinkRule = LinkRule::exposes("asp.net host");
const LOADED: LinkRule = LinkRule::runs("asp.net resource");
const STARTED: LinkRule = LinkRule::runs("test host");

/// The host, and the libraries that find their classes by scanning an assembly for its container.
const PACKAGES: &[&str] = &[
    "Microsoft.AspNetCore",
    "Microsoft.Extensions",
    "Microsoft.EntityFrameworkCore",
    "MediatR",
    "FluentValidation",
    "AutoMapper",
];
/// The names with which a test builds a host, a container or a mapper.
const BUILDERS: &str = "WebApplicationFactory* TestServer *HostBuilder Host WebHost WebApplication ServiceCollection \
    ContainerBuilder DistributedApplicationTestingBuilder AlbaHost MapperConfiguration *FromAssembl* *DbContextOptions*";
/// The host finds these by their names.
const BY_NAME: &str = "*Controller *ViewComponent Startup Startup* *Middleware";

pub(super) static FRAMEWORK: Framework = Framework {
    packages: PACKAGES,
    files: &["appsettings.json", "Program.cs"],
    serve: super::routes::serve,
    rules: &[BootedBy(
        &["Microsoft.*.WebApplication.CreateBuilder", "Microsoft.*.Host.CreateDefaultBuilder"],
        &STARTED,
    )],
    link,
    ..Framework::of("dotnet")
};

fn link(links: &mut Links<'_>) {
    let program = links.program;
    let is_product = |file: &FileId| !program.graph.file(*file).test;
    let starts_host = |&file: &FileId| program.mentions(file, |name| is_any_name(name, "WebApplication WebHost Host"));
    let hosts: Vec<FileId> =
        links.files().filter(is_product).filter(|&file| program.graph.file(file).entry).filter(starts_host).collect();
    let mut services = marked_classes(links, PACKAGES);
    if !hosts.is_empty() {
        let definitions = links.files().filter(is_product).flat_map(|file| program.definitions(file));
        services.extend(definitions.filter(|(_, it)| is_type(it) && is_any_name(&it.name, BY_NAME)).map(|(id, _)| id));
        services.extend(hosts.iter().map(|&file| program.file_symbol(file)));
    }
    let Some(&last) = services.last() else { return };
    let boot = links.boot(program.symbols.get(last).file);
    for service in services {
        links.link(boot, service, &SERVICE);
        links.found(program.symbols.get(service).file);
    }
    // What the host's own file hands over, it hands to the host.
    for &file in &hosts {
        let handed = program.graph.unseen().callers.iter().filter(|caller| caller.path == program.path(file));
        for caller in handed {
            if let Target::Symbol(target) = caller.target {
                links.link(boot, target, &SERVICE);
            }
        }
        program.calls(file).for_each(|call| links.explain_call(call));
    }
    let resources = Resources::new(links);
    for path in program.paths.iter().filter(|_| !hosts.is_empty()) {
        let read = match path {
            _ if is_any_path(path, &["appsettings*.json"]) => resources.settings(links, path),
            _ if is_any_path(path, &["*.cshtml"]) => resources.template(links, path),
            _ => None,
        };
        if let Some(resource) = read {
            links.link(boot, resource, &LOADED);
        }
    }
    for file in links.files().filter(|file| !is_product(file)) {
        if program.mentions(file, |name| is_any_name(name.split('`').next().unwrap_or(name), BUILDERS)) {
            boot_with(links, file, 1, &STARTED);
        }
    }
    // A helper of the product may build the container for a test.
    for file in
        links.files().filter(is_product).filter(|&file| program.mentions(file, |name| is_any_name(name, BUILDERS)))
    {
        for call in program.calls(file).filter(|call| is_any_name(call.name, BUILDERS)) {
            links.boots(links.at(call.site), &STARTED);
        }
    }
}
