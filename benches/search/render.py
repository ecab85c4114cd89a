"""Renders an app's pages with each tag's true place in a `data-truth` attribute.

The attribute is added as a template is loaded, so the files that are searched stay as published.
Usage: render.py django|datasette|wagtail. Prints {"project": folder, "pages": [html]}.
"""

import asyncio
import importlib
import json
import re
import sys
from pathlib import Path

APP = sys.argv[1]
PROJECT = Path(importlib.import_module(APP).__file__).parent


def with_truth(text: str, path: str) -> str:
    if not Path(path).is_relative_to(PROJECT) or not path.endswith(".html"):
        return text

    def mark(tag: re.Match) -> str:
        line = text.count("\n", 0, tag.start()) + 1
        return f"{tag[0]} data-truth={Path(path).relative_to(PROJECT)}:{line} "

    return re.sub(r"<[a-z][a-z0-9]*(?=[\s>]|\{%)", mark, text)


def django_pages(apps: list[str], admin_urls: str, paths: str, **more) -> list[str]:
    import django
    from django.conf import settings
    from django.core.management import call_command
    from django.template.loaders.filesystem import Loader
    from django.urls import include, path
    from django.utils.module_loading import import_string

    read = Loader.get_contents
    Loader.get_contents = lambda self, origin: with_truth(read(self, origin), str(origin.name))
    contrib = "auth contenttypes sessions messages staticfiles".split()
    settings.configure(
        SECRET_KEY="bench",
        ALLOWED_HOSTS=["testserver"],
        ROOT_URLCONF=__name__,
        STATIC_URL="/static/",
        DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": ":memory:"}},
        INSTALLED_APPS=apps + [f"django.contrib.{name}" for name in contrib],
        MIDDLEWARE=[
            "django.contrib.sessions.middleware.SessionMiddleware",
            "django.contrib.auth.middleware.AuthenticationMiddleware",
            "django.contrib.messages.middleware.MessageMiddleware",
        ],
        TEMPLATES=[
            {
                "BACKEND": "django.template.backends.django.DjangoTemplates",
                "APP_DIRS": True,
                "OPTIONS": {
                    "context_processors": [
                        "django.template.context_processors.request",
                        "django.contrib.auth.context_processors.auth",
                        "django.contrib.messages.context_processors.messages",
                    ]
                },
            }
        ],
        **more,
    )
    django.setup()
    call_command("migrate", verbosity=0)
    from django.contrib.auth.models import User
    from django.test import Client

    urls = import_string(admin_urls).urls if admin_urls.endswith("site") else include(admin_urls)
    globals()["urlpatterns"] = [path("admin/", urls)]
    client = Client()
    pages = [client.get("/admin/login/")]
    client.force_login(User.objects.create_superuser("ada", "ada@example.test", "bench"))
    pages += [client.get(f"/admin/{page}", follow=True) for page in ["", *paths.split()]]
    return [page.content.decode() for page in pages if page.status_code == 200]


def datasette_pages() -> list[str]:
    from datasette.app import Datasette
    from jinja2 import FileSystemLoader

    read = FileSystemLoader.get_source

    def get_source(*arguments):
        text, path, is_current = read(*arguments)
        return with_truth(text, path), path, is_current

    FileSystemLoader.get_source = get_source

    async def render() -> list[str]:
        app = Datasette()
        await app.add_memory_database("shop").execute_write_script(
            "create table items (id integer primary key, name, kind);"
            "insert into items values (1, 'Kettle', 'pot'), (2, 'Teapot', 'pot'), (3, 'Cup', 'cup');"
        )
        paths = "/ /shop /shop/items?_facet=kind /shop/items/1 /shop?sql=select+1 /-/versions /-/allow-debug"
        return [(await app.client.get(path)).text for path in paths.split()]

    return asyncio.run(render())


RENDERERS = {
    "datasette": datasette_pages,
    "django": lambda: django_pages(
        ["django.contrib.admin"],
        "django.contrib.admin.site",
        "auth/ auth/user/ auth/user/add/ auth/user/1/change/ auth/user/1/delete/ "
        "auth/user/1/history/ auth/user/1/password/ auth/group/add/ password_change/",
    ),
    "wagtail": lambda: django_pages(
        [f"wagtail.{name}" for name in "contrib.redirects sites users documents images search admin".split()]
        + ["wagtail", "taggit"],
        "wagtail.admin.urls",
        "pages/1/ pages/2/edit/ pages/2/copy/ pages/2/delete/ pages/2/history/ pages/search/?q=a "
        "images/ images/multiple/add/ documents/ users/ users/new/ groups/ groups/edit/1/ sites/ "
        "collections/ redirects/ redirects/add/ workflows/list/ reports/site-history/ account/",
        WAGTAIL_SITE_NAME="Bench",
        WAGTAILADMIN_BASE_URL="http://testserver",
    ),
}

json.dump({"project": str(PROJECT), "pages": RENDERERS[APP]()}, sys.stdout)
