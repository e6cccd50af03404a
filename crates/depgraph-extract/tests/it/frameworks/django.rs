use super::{check_links, check_routes, check_unseen, graph};
use crate::support::Files;

const KILN: Files<'_> = &[
    ("site/settings.py", "INSTALLED_APPS = ['kiln']\nROOT_URLCONF = 'site.urls'"),
    (
        "site/urls.py",
        "from django.urls import include, path as route\nurlpatterns = [route('kiln/', include('kiln.urls'))]",
    ),
    ("kiln/__init__.py", ""),
    (
        "kiln/urls.py",
        "from django.urls import path\nfrom . import views\napp_name = 'kiln'\n\
         urlpatterns = [path('fire/', views.fire, name='fire')]\n\
         urlpatterns += [path('pots/<int:pk>/', views.Shelf.as_view(), name='pot')]",
    ),
    (
        "kiln/views.py",
        "from django.shortcuts import render\nfrom django.views.generic import DetailView\n\
         def fire(request): return render(request, 'kiln/fire.html')\nclass Shelf(DetailView): pass",
    ),
    (
        "kiln/models.py",
        "from django.db import models\nclass Pot(models.Model):\n    lid = models.ForeignKey('kiln.Lid')\n    \
         def save(self): pass\n    def price(self): pass\nclass Lid(models.Model): pass",
    ),
    ("kiln/templates/kiln/fire.html", "{% extends 'base.html' %}\n{# {{ pot.save }} #}{{ pot.price|glaze }}"),
    ("kiln/templates/kiln/pot_detail.html", "{% url 'kiln:fire' %}"),
    ("kiln/templates/base.html", "{{ not closed"),
    (
        "kiln/templatetags/paint.py",
        "from django import template\nregister = template.Library()\n@register.filter(name='glaze')\ndef shine(x): pass",
    ),
    (
        "kiln/hooks.py",
        "from django.db.models.signals import pre_save\nfrom django.dispatch import receiver\nfrom .models import Pot\n\
         @receiver(pre_save, sender=Pot)\ndef dry(**kw): pass",
    ),
    (
        "kiln/management/commands/purge.py",
        "from django.core.management.base import BaseCommand\nclass Command(BaseCommand):\n    def handle(self): pass",
    ),
    (
        "kiln/tests/test_all.py",
        "from django.core.management import call_command\nfrom django.test import TestCase\nfrom django.urls import reverse\n\
         class T(TestCase):\n    def test_name(self): self.client.get(reverse('kiln:fire') + '?a=1')\n    \
         def test_path(self): self.client.post(f'/kiln/pots/{self.pk}/')\n    \
         def test_any(self): self.client.get(self.response['Location'])\n    def test_purge(self): call_command('purge')",
    ),
];

#[test]
fn routes_compose_through_includes_and_additions() {
    check_routes(KILN, &["ANY /kiln/fire/ fire", "ANY /kiln/pots/{pk}/ Shelf"]);
}

#[test]
fn a_test_client_reaches_the_routes_that_its_url_could_be() {
    check_links(
        KILN,
        &["test client"],
        &["T.test_name:5 -> fire", "T.test_name:5 -> urlpatterns", "T.test_path:6 -> Shelf"],
    );
    check_links(KILN, &["request to a computed URL"], &["T.test_any:7 -> fire", "T.test_any:7 -> Shelf"]);
}

#[test]
fn templates_are_nodes_between_views_and_what_they_name() {
    check_links(
        KILN,
        &["template", "template variable", "template helper"],
        &[
            "fire:3 -> kiln/templates/kiln/fire.html",
            "Shelf:4 -> kiln/templates/kiln/pot_detail.html",
            "kiln/templates/kiln/fire.html:1 -> kiln/templates/base.html",
            "kiln/templates/kiln/fire.html:2 -> *.price",
            "kiln/templates/kiln/fire.html:2 -> shine",
        ],
    );
}

#[test]
fn models_signals_and_commands() {
    check_links(
        KILN,
        &["django relation", "django signal", "django command", "django callback"],
        &[
            "Pot.lid:3 -> Lid",
            "Lid:6 -> Pot",
            "Pot:2 -> dry",
            "Pot:2 -> Pot.save",
            "Command:2 -> Command.handle",
            "T.test_purge:8 -> Command",
            "T:4 -> T.test_name",
            "T:4 -> T.test_path",
            "T:4 -> T.test_any",
            "T:4 -> T.test_purge",
        ],
    );
}

#[test]
fn only_what_no_description_explains_stays_unseen() {
    check_unseen(KILN, &[]);
    let mixed = "from django.db import models\nfrom mptt import Tree\nimport audit\n\
                 class Pot(models.Model, Tree): pass\n@audit.track\nclass Lid(models.Model): pass";
    check_unseen(&[("models.py", mixed)], &["Pot", "Lid"]);
}

#[test]
fn a_template_that_does_not_parse_is_named_and_is_no_node() {
    let graph = graph(&[
        ("app.py", "from flask import render_template\ndef page(): return render_template('a.html')"),
        ("templates/a.html", "<p>\n{% if pot </p>"),
    ]);
    let [skipped] = graph.skipped() else { panic!("expected one file to be named") };
    assert_eq!((&*skipped.path, graph.find("templates/a.html")), ("templates/a.html", None));
    assert!(skipped.detail.starts_with("line 2 "), "{}", skipped.detail);
}

#[test]
fn a_router_of_the_project_serves_the_actions_of_its_view_sets() {
    let urls = "from django.urls import include, path\nfrom rest_framework import routers, viewsets\n\
                from rest_framework.decorators import action\nclass Own(routers.SimpleRouter): pass\n\
                class Pots(viewsets.ReadOnlyModelViewSet):\n    lookup_field = 'slug'\n    \
                @action(detail=True, methods=['post'])\n    def fire_up(self): pass\n\
                router = Own()\nrouter.register('pots', Pots)\nurlpatterns = [path('api/', include(router.urls))]";
    check_routes(
        &[("urls.py", urls)],
        &["GET /api/pots/ Pots", "GET /api/pots/{slug}/ Pots", "POST /api/pots/{slug}/fire_up/ Pots"],
    );
}

#[test]
fn settings_name_backends_for_boot_and_middleware_for_requests() {
    let settings = "INSTALLED_APPS = []\nMIDDLEWARE = ['kiln.web.timer']\nAUTHENTICATION_BACKENDS = ['kiln.web.Keys']";
    let test = "import django\ndef test_a(client): client.get('/')";
    let files =
        &[("settings.py", settings), ("kiln/web.py", "def timer(): pass\nclass Keys: pass"), ("test_a.py", test)];
    check_links(
        files,
        &["dotted path", "every request", "django test"],
        &["AUTHENTICATION_BACKENDS:3 -> Keys", "test_a:2 -> timer", "test_a.py:1 -> boot"],
    );
}

#[test]
fn a_literal_key_that_nothing_provides_is_recorded() {
    let views = "from django.shortcuts import render\nfrom django.urls import reverse\n\
                 def a(r): return render(r, 'gone.html')\ndef b(r, x): return reverse('lost'), reverse(x + '-list')";
    let graph = graph(&[("views.py", views), ("templates/here.html", "")]);
    let unmet: Vec<_> = graph.unseen().unmet_requests.iter().map(|one| (one.line, &*one.key)).collect();
    assert_eq!(unmet, [(3, "gone.html"), (4, "lost")]);
}

#[test]
fn what_only_an_undescribed_convention_could_use_is_not_left_calm() {
    let backend = "from django.db.backends.sqlite3 import base\nclass DatabaseWrapper(base.DatabaseWrapper): pass";
    check_unseen(&[("engine/base.py", backend)], &["DatabaseWrapper"]);
    let lookup = "from django.db.models import CharField, Lookup\n@CharField.register_lookup\nclass Near(Lookup): pass";
    check_links(&[("models.py", lookup)], &["decorator that may register"], &["models.py:2 -> Near"]);
}

#[test]
fn a_base_with_type_arguments_is_still_described() {
    let admin = "from django.contrib import admin\nfrom django.db import models\nclass Pot(models.Model): pass\n\
                 @admin.register(Pot)\nclass PotAdmin(admin.ModelAdmin[Pot]): pass";
    check_unseen(&[("admin.py", admin)], &[]);
}

#[test]
fn a_base_path_from_a_setting_is_left_out_of_a_route() {
    let urls = "from django.conf import settings\nfrom django.urls import include, path\ndef a(r): pass\ndef b(r): pass\n\
                inner = [path('a/', a), path('b/', b)]\nurlpatterns = [path(settings.BASE, include(inner))]";
    let files = &[("urls.py", urls), ("test_a.py", "def test_a(client): client.get('/a/')")];
    check_routes(files, &["ANY /a/ a", "ANY /b/ b"]);
    check_links(files, &["test client"], &["test_a:1 -> a"]);
}
