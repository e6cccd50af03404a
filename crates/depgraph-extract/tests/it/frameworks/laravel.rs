use super::{check_links, check_routes, check_unseen};
use crate::support::Files;

const TEA: Files<'_> = &[
    ("bootstrap/app.php", "<?php\n"),
    (
        "routes/web.php",
        "<?php\nuse App\\TeaController;\nuse Illuminate\\Support\\Facades\\Route;\n\
         Route::post('/brew', [TeaController::class, 'steep'])->name('brew');\n\
         Route::prefix('shop')->controller(TeaController::class)->group(function () {\n  \
         Route::match(['get', 'put'], 'tins/{size?}', 'index');\n  \
         Route::group(['prefix' => 'old'], function () { Route::get('/', 'TeaController@steep'); });\n});\n\
         Route::resource('pots.lids', TeaController::class)->only(['index', 'show']);",
    ),
    ("routes/api.php", "<?php\nuse Illuminate\\Support\\Facades\\Route;\nRoute::get('ping', fn () => 1);"),
    (
        "app/TeaController.php",
        "<?php\nnamespace App;\nclass TeaController {\n  function steep(Kettle $kettle) { return view('tea.ready'); }\n  \
         function index() { return Water::boil(); }\n}",
    ),
    ("app/Kettle.php", "<?php\nnamespace App;\nclass Kettle { function boil() {} }"),
    (
        "app/Water.php",
        "<?php\nnamespace App;\nclass Water extends \\Illuminate\\Support\\Facades\\Facade {\n  \
         static function getFacadeAccessor() { return Kettle::class; }\n}",
    ),
    ("app/Boiled.php", "<?php\nnamespace App;\nclass Boiled {}"),
    (
        "app/Listeners/Whistle.php",
        "<?php\nnamespace App\\Listeners;\nclass Whistle { function handle(\\App\\Boiled $e) {} }",
    ),
    ("app/Policies/KettlePolicy.php", "<?php\nnamespace App\\Policies;\nclass KettlePolicy {}"),
    (
        "app/Console/Commands/Rinse.php",
        "<?php\nuse Illuminate\\Console\\Command; class Rinse extends Command { protected $signature = 'tea:rinse {--hot}'; }",
    ),
    (
        "database/factories/KettleFactory.php",
        "<?php\nclass KettleFactory extends \\Illuminate\\Database\\Eloquent\\Factories\\Factory {}",
    ),
    ("resources/views/tea/ready.blade.php", "@extends('layout')\n<x-forms.cup :heat=\"$kettle->boil()\"/> boil"),
    ("resources/views/layout.blade.php", "boil"),
    ("resources/views/components/forms/cup.blade.php", ""),
    (
        "tests/TeaTest.php",
        "<?php\nclass TeaTest extends \\Illuminate\\Foundation\\Testing\\TestCase {\n  \
         function test_path() { $this->actingAs($user)->getJson('/shop/tins/2')->json('a', 'b'); }\n  \
         function test_name() { $this->post(route('brew')); }\n  \
         function test_command() { $this->artisan('tea:rinse --hot'); \\App\\Kettle::factory(); }\n}",
    ),
];

#[test]
fn routes_have_their_groups_and_every_form_of_action() {
    check_routes(
        TEA,
        &[
            "POST /brew TeaController.steep",
            "GET /shop/tins TeaController.index",
            "GET /shop/tins/{size} TeaController.index",
            "PUT /shop/tins TeaController.index",
            "PUT /shop/tins/{size} TeaController.index",
            "GET /shop/old TeaController.steep",
            "GET /pots/{pot}/lids TeaController.index",
            "GET /pots/{pot}/lids/{lid} TeaController",
            "GET /api/ping",
        ],
    );
}

#[test]
fn a_test_requests_by_path_or_name_and_runs_a_command() {
    check_links(
        TEA,
        &["test client", "request to a computed URL", "artisan command"],
        &[
            "TeaTest.test_path:3 -> TeaController",
            "TeaTest.test_path:3 -> TeaController.index",
            "TeaTest.test_name:4 -> TeaController",
            "TeaTest.test_name:4 -> TeaController.steep",
            "TeaTest.test_command:5 -> Rinse",
        ],
    );
}

#[test]
fn a_view_is_named_by_code_a_directive_or_a_tag_and_its_prose_names_nothing() {
    check_links(
        TEA,
        &["blade view", "view that a library may render", "template variable"],
        &[
            "TeaController.steep:4 -> resources/views/tea/ready.blade.php",
            "resources/views/tea/ready.blade.php:1 -> resources/views/layout.blade.php",
            "resources/views/tea/ready.blade.php:2 -> resources/views/components/forms/cup.blade.php",
            "resources/views/tea/ready.blade.php:2 -> *.boil",
        ],
    );
}

#[test]
fn facades_listeners_policies_and_factories_are_followed() {
    check_links(
        TEA,
        &["facade", "event listener", "laravel naming convention"],
        &[
            "TeaController.index:5 -> Kettle.boil",
            "Boiled:3 -> Whistle",
            "Kettle:3 -> KettlePolicy",
            "TeaTest.test_command:5 -> KettleFactory",
        ],
    );
}

#[test]
fn a_class_that_only_a_library_could_find_keeps_its_unseen_caller() {
    let stray = "<?php\nclass Stray extends \\Spatie\\Check { function handle() {} }";
    check_unseen(&[("bootstrap/app.php", "<?php\n"), ("app/Stray.php", stray)], &["Stray"]);
}
