//! ASP.NET Core and the host's container. A test that builds either may run every controller, page and scanned service.

use depgraph_core::{FileId, LinkRule, Target};

use crate::frameworks::description::Framework;
use crate::frameworks::description::Rule::BootedBy;
use crate::frameworks::keys::{is_any_name, is_any_path};
use crate::frameworks::links::Links;
use crate::frameworks::program::is_type;
use crate::frameworks::stacks::injection::{Resources, boot_with, marked_or_named_classes};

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
/// Their bases and attributes, and those by which they bind, validate and store data. A `global using` may bring any.
const MARKS: &str = "Controller ControllerBase PageModel ViewComponent TagHelper ComponentBase Hub BackgroundService \
    IHostedService ActionFilter DbContext Migration ModelSnapshot IEntityTypeConfiguration IRequest IRequestHandler \
    INotification INotificationHandler IPipelineBehavior AbstractValidator ApiController Route Area Authorize \
    AllowAnonymous HttpGet HttpPost HttpPut HttpPatch HttpDelete HttpHead HttpOptions NonAction FromBody FromForm \
    FromHeader FromQuery FromRoute FromServices AsParameters BindProperty Produces ProducesResponseType Consumes \
    ResponseCache ValidateAntiForgeryToken Parameter CascadingParameter Inject Required Key Range Display Description \
    DataType EmailAddress MaxLength MinLength StringLength RegularExpression Compare Table Column ForeignKey NotMapped \
    ConcurrencyCheck JsonIgnore JsonInclude JsonPropertyName JsonProperty DataContract DataMember Xml XmlArray \
    XmlElement XmlIgnore XmlRoot XmlText";
/// The names with which a test builds a host, a container or a mapper.
const BUILDERS: &str = "WebApplicationFactory* TestServer *HostBuilder Host WebHost WebApplication ServiceCollection \
    ContainerBuilder DistributedApplicationTestingBuilder AlbaHost MapperConfiguration *FromAssembl* *DbContextOptions* \
    Migrate MigrateAsync";
/// The host finds these by their names.
const BY_NAME: &str = "*Controller *ViewComponent Startup Startup* *Middleware";

pub(super) static FRAMEWORK: Framework = Framework {
    packages: PACKAGES,
    files: &["appsettings.json", "Program.cs", "*.razor"],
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
    let mut services = marked_or_named_classes(links, PACKAGES, MARKS);
    if !hosts.is_empty() {
        let definitions = links.files().filter(is_product).flat_map(|file| program.definitions(file));
        services.extend(definitions.filter(|(_, it)| is_type(it) && is_any_name(&it.name, BY_NAME)).map(|(id, _)| id));
        services.extend(hosts.iter().map(|&file| program.file_symbol(file)));
    }
    let resources = Resources::new(links);
    let pages = super::razor::link(links, &resources);
    let Some(&last) = services.last().or(pages.last()) else { return };
    let boot = links.boot(links.symbol(last).file);
    for page in pages {
        links.link(boot, page, &LOADED);
    }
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
