use super::{check_links, check_routes, check_unseen};
use crate::support::Files;

const APPLICATION: (&str, &str) = ("config/application.rb", "class Zoo < Rails::Application\nend");

const POND: Files<'_> = &[
    APPLICATION,
    ("config/routes.rb", "Rails.application.routes.draw do\n  resources :ponds, only: [:index, :show, :update]\nend"),
    ("db/schema.rb", "create_table 'ponds' do |t|\n  t.string 'title'\nend"),
    (
        "app/controllers/ponds_controller.rb",
        "class PondsController < ActionController::Base\n  def show\n  end\n  def update\n    render :edit\n  end\nend",
    ),
    ("app/helpers/ponds_helper.rb", "module PondsHelper\n  def depth_label(n)\n  end\nend"),
    ("app/views/ponds/index.html.erb", "<%# depth_label %>\n<%= Pond.count %>"),
    ("app/views/ponds/show.html.erb", "<%= render 'shared/sign' %>\n<%= \"#{depth_label(2)} m\" %>"),
    ("app/views/ponds/edit.html.haml", "= render 'form'"),
    ("app/views/ponds/_form.html.erb", "<% if @pond.frozen_over? %><% end %>"),
    ("app/views/frogs/_form.html.erb", ""),
    ("app/views/shared/_sign.html.erb", ""),
    (
        "app/models/pond.rb",
        "class Pond < ActiveRecord::Base\n  has_many :lily_pads\n  has_one :keeper, class_name: 'Person'\n  \
         validates :title, polite: true\n  def title\n  end\n  def to_param\n  end\n  def frozen_over?\n  end\nend",
    ),
    ("app/models/lake.rb", "class Lake < Pond\nend"),
    ("app/models/lily_pad.rb", "class LilyPad < ActiveRecord::Base\nend"),
    ("app/models/person.rb", "class Person < ActiveRecord::Base\nend"),
    ("app/validators/polite_validator.rb", "class PoliteValidator < ActiveModel::EachValidator\nend"),
    ("app/lexers/stray.rb", "class Stray < Rouge::Lexer\nend"),
    ("test/fixtures/people.yml", "ann:\n  id: 1\n"),
    (
        "test/controllers/ponds_controller_test.rb",
        "class PondsControllerTest < ActionController::TestCase\n  def test_action\n    put :update\n  end\n  \
         def test_path\n    get \"/ponds/#{people(:ann).id}.json\"\n  end\n  def test_name\n    get ponds_url\n  end\nend",
    ),
];

#[test]
fn a_loop_over_a_list_draws_a_route_for_each_item() {
    let routes = "Rails.application.routes.draw do
  %w(v1 v2).each do |version|
    scope version do
      [:home, :feed].each { |action| get \"pages/#{action}\", controller: 'pages', action: action }
    end
  end
  Page.kinds.each { |kind| get \"kinds/#{kind}\", to: 'pages#home' }
end";
    let pages = ("app/controllers/pages_controller.rb", "class PagesController\n def home; end\n def feed; end\nend");
    check_routes(
        &[APPLICATION, ("config/routes.rb", routes), pages],
        &[
            "GET /v1/pages/home PagesController.home",
            "GET /v1/pages/feed PagesController.feed",
            "GET /v2/pages/home PagesController.home",
            "GET /v2/pages/feed PagesController.feed",
            "GET /kinds/{} PagesController.home",
        ],
    );
}

#[test]
fn the_routes_language_is_followed() {
    let routes = "Rails.application.routes.draw do
  root 'pages#home'
  get '/feed' => 'pages#feed'
  match 'pages/about', via: [:get, :post]
  get 'help(/:topic)', to: 'pages#about'
  concern :noted do
    resources :notes, only: :index
  end
  namespace :admin do
    resources :ponds, only: [:show], concerns: :noted, shallow: true do
      get :drain, on: :member
      collection do
        constraints(format: 'csv') { post 'import' }
      end
      resources :frogs, except: %i[new edit update destroy]
    end
  end
  resource :profile, only: :edit
  draw :health
end";
    let files: Files<'_> = &[
        APPLICATION,
        ("config/routes.rb", routes),
        ("config/routes/health.rb", "scope 'v1' do\n  get 'up', controller: :pages, action: :home\nend"),
        (
            "app/controllers/pages_controller.rb",
            "class PagesController\n def home; end\n def feed; end\n def about; end\nend",
        ),
        ("app/controllers/profiles_controller.rb", "class ProfilesController\n def edit; end\nend"),
        (
            "app/controllers/admin/ponds_controller.rb",
            "module Admin\n class PondsController\n def drain; end\n end\nend",
        ),
    ];
    check_routes(
        files,
        &[
            "GET / PagesController.home",
            "GET /feed PagesController.feed",
            "GET /pages/about PagesController.about",
            "POST /pages/about PagesController.about",
            "GET /help PagesController.about",
            "GET /help/{topic} PagesController.about",
            "GET /admin/ponds/{id} Admin.PondsController",
            "GET /admin/ponds/{id}/drain Admin.PondsController.drain",
            "POST /admin/ponds/import Admin.PondsController",
            "GET /admin/ponds/{pond_id}/notes",
            "GET /admin/ponds/{pond_id}/frogs",
            "POST /admin/ponds/{pond_id}/frogs",
            "GET /admin/frogs/{id}",
            "GET /profile/edit ProfilesController.edit",
            "GET /v1/up PagesController.home",
        ],
    );
}

#[test]
fn an_action_renders_its_view_and_a_view_its_partials() {
    check_links(
        POND,
        &["rails view", "view that a library may render"],
        &[
            "PondsController:1 -> app/views/ponds/edit.html.haml",
            "PondsController:1 -> app/views/ponds/index.html.erb",
            "PondsController.show:2 -> app/views/ponds/show.html.erb",
            "PondsController.update:5 -> app/views/ponds/edit.html.haml",
            "app/views/ponds/edit.html.haml:1 -> app/views/ponds/_form.html.erb",
            "app/views/ponds/show.html.erb:1 -> app/views/shared/_sign.html.erb",
            "boot:1 -> app/views/frogs/_form.html.erb",
        ],
    );
}

#[test]
fn a_view_uses_the_helpers_methods_and_classes_that_it_names() {
    check_links(
        POND,
        &["template variable", "name in a template"],
        &[
            "app/views/ponds/index.html.erb:2 -> Pond",
            "app/views/ponds/show.html.erb:2 -> *.depth_label",
            "app/views/ponds/_form.html.erb:1 -> *.frozen_over?",
        ],
    );
}

#[test]
fn a_model_brings_its_associations_subclasses_and_validators() {
    check_links(
        POND,
        &["association", "subclass in the same table", "rails naming convention"],
        &["Pond:2 -> LilyPad", "Pond:3 -> Person", "Pond:1 -> Lake", "Pond:4 -> PoliteValidator"],
    );
}

#[test]
fn rails_calls_back_an_override_and_a_column_but_no_ordinary_method() {
    check_links(
        POND,
        &["rails callback"],
        &["Pond:1 -> Pond.title", "Pond:1 -> Pond.to_param", "Lake:1 -> Pond.title", "Lake:1 -> Pond.to_param"],
    );
}

#[test]
fn a_test_requests_by_action_path_or_name_and_has_its_fixtures() {
    check_links(
        POND,
        &["test client", "request to a computed URL", "fixture"],
        &[
            "PondsControllerTest.test_action:3 -> PondsController",
            "PondsControllerTest.test_action:3 -> PondsController.update",
            "PondsControllerTest.test_path:6 -> PondsController",
            "PondsControllerTest.test_path:6 -> PondsController.show",
            "PondsControllerTest.test_path:6 -> Person",
            "PondsControllerTest.test_name:9 -> PondsController",
            "boot:1 -> test/fixtures/people.yml",
        ],
    );
}

#[test]
fn a_class_that_only_a_library_could_find_keeps_its_unseen_caller() {
    let product: Vec<_> = POND.iter().copied().filter(|(path, _)| !path.starts_with("test/")).collect();
    check_unseen(&product, &["Stray"]);
}

#[test]
fn a_factory_is_asked_for_by_name_and_makes_its_class() {
    let files: Files<'_> = &[
        ("app/models/otter.rb", "class Otter\nend"),
        ("spec/factories/otters.rb", "FactoryBot.define do\n  factory :pup, class: 'Otter' do\n    den\n  end\nend"),
        ("spec/factories/dens.rb", "FactoryBot.define do\n  factory :den\nend"),
        ("spec/otter_spec.rb", "it 'swims' do\n  create(:pup)\nend"),
    ];
    check_links(
        files,
        &["factory", "class of a factory"],
        &[
            "spec/otter_spec.rb:2 -> spec/factories/otters.rb",
            "spec/factories/otters.rb:2 -> Otter",
            "spec/factories/otters.rb:1 -> spec/factories/dens.rb",
        ],
    );
}
