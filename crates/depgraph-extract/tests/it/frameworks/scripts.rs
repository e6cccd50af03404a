use super::check_links;
use crate::support::Files;

#[test]
fn rails_includes_scripts_by_name_and_sprockets_joins_them() {
    let files: Files<'_> = &[
        ("config/application.rb", "class Zoo < Rails::Application\nend"),
        (
            "app/helpers/map_helper.rb",
            "module MapHelper\n  def heads(l)\n    javascript_include_tag(\"lang/map-#{l}.js\")\n  end\nend",
        ),
        ("app/views/maps/show.html.erb", "<%= javascript_include_tag 'map' %><%= t 'idle' %>"),
        ("app/assets/javascripts/map.js", "//= require zoom\n//= require_tree ./pins"),
        ("app/assets/javascripts/zoom.js", ""),
        ("app/assets/javascripts/idle.js", ""),
        ("app/assets/javascripts/pins/red.js", ""),
        ("public/javascripts/lang/map-de.js", ""),
        ("config/importmap.rb", "pin 'gps', to: 'fix.js'\npin_all_from 'app/javascript/tools'"),
        ("app/javascript/fix.js", ""),
        ("app/javascript/tools/ruler.js", ""),
    ];
    check_links(
        files,
        &["static file", "sprockets directive"],
        &[
            "config/importmap.rb:1 -> app/javascript/fix.js",
            "config/importmap.rb:2 -> app/javascript/tools/ruler.js",
            "MapHelper.heads:3 -> public/javascripts/lang/map-de.js",
            "app/views/maps/show.html.erb:1 -> app/assets/javascripts/map.js",
            "app/assets/javascripts/map.js:1 -> app/assets/javascripts/zoom.js",
            "app/assets/javascripts/map.js:2 -> app/assets/javascripts/pins/red.js",
        ],
    );
}

#[test]
fn a_blade_view_has_its_scripts_and_a_directive_its_classes() {
    let files: Files<'_> = &[
        ("bootstrap/app.php", "<?php\nBlade::directive('icon', fn ($e) => \"<?php echo new \\App\\Icon($e); ?>\");"),
        ("app/Icon.php", "<?php\nnamespace App;\nclass Icon {}"),
        ("resources/views/a.blade.php", "{{ asset('pen/pen.min.js') }}\n@vite('resources/js/app.ts')"),
        ("resources/js/app.ts", ""),
        ("public/pen/pen.min.js", ""),
        ("public/pen/inks/blue.js", ""),
        ("public/pencil.js", ""),
    ];
    check_links(
        files,
        &["static file", "name in a template"],
        &[
            "bootstrap/app.php:2 -> Icon",
            "resources/views/a.blade.php:1 -> public/pen/inks/blue.js",
            "resources/views/a.blade.php:2 -> resources/js/app.ts",
        ],
    );
}
