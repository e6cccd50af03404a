//! Flask, and the frameworks that are built alike.

use super::{check_links, check_unseen};
use crate::support::Files;

const SHOP: Files<'_> = &[
    (
        "shop.py",
        "from flask import Blueprint, Flask, render_template\napp = Flask(__name__)\ncart = Blueprint('cart', __name__)\n\
         @cart.route('/items')\ndef items(): return render_template('items.html')\n\
         @app.get('/about')\ndef about(): pass\n@app.before_request\ndef guard(): pass\n\
         @app.cli.command('seed')\ndef seed(): pass\napp.register_blueprint(cart, url_prefix='/cart')",
    ),
    ("templates/items.html", "<a href='{{ url_for(\"about\") }}'>"),
    (
        "tests/test_shop.py",
        "from flask import url_for\ndef test_path(client): client.get('/cart/items?page=2')\n\
         def test_name(client): client.get(url_for('cart.items'))\n\
         def visit(c, url): c.get(url)\ndef test_helper(c): visit(c, '/about')",
    ),
];

#[test]
fn a_client_reaches_a_view_by_its_path_or_name_and_through_a_helper() {
    check_links(SHOP, &["test client"], &["test_path:2 -> items", "test_name:3 -> items", "test_helper:5 -> about"]);
}

#[test]
fn hooks_commands_and_templates_leave_nothing_unseen() {
    check_links(
        SHOP,
        &["flask hook", "click command", "template"],
        &["shop.py:8 -> guard", "app:2 -> seed", "items:5 -> templates/items.html"],
    );
    check_unseen(SHOP, &[]);
}

#[test]
fn a_router_whose_mount_is_not_seen_is_still_reached() {
    let api = "from fastapi import APIRouter, Depends, FastAPI\napp = FastAPI()\nusers = APIRouter()\ndef db(): pass\n\
               @users.get('/me')\ndef me(session=Depends(db)): pass\n@app.get('/{section}/me')\ndef other(): pass\n\
               for router in [users]: app.include_router(router, prefix='/users')";
    let files = &[("api.py", api), ("test_api.py", "def test_me(client): client.get('/users/me')")];
    check_links(files, &["test client"], &["test_me:1 -> me", "test_me:1 -> other"]);
    check_unseen(files, &[]);
}

#[test]
fn tasks_and_fixtures_are_found_by_their_names() {
    let tasks = "from celery import Celery, shared_task\napp = Celery()\n@shared_task\ndef mail(): pass\n\
                 @app.task(name='purge')\ndef clean(): pass\n\
                 def run(): app.send_task('shop.tasks.mail'); app.send_task('purge')";
    let test = "import pytest\n@pytest.fixture\ndef red_pot(): pass\n@pytest.fixture\ndef lid(): pass\n\
                def test_a(request, colour): request.getfixturevalue(f'{colour}_pot')";
    let files = &[("shop/tasks.py", tasks), ("test_a.py", test)];
    check_links(files, &["celery task", "pytest fixture"], &["run:7 -> mail", "run:7 -> clean", "test_a:6 -> red_pot"]);
}
