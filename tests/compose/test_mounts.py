"""What becomes of bind mounts, configs and volumes."""

import pytest

from tests.compose.helpers import Imported, imported, write
from wizard.azure.limits import MOUNTED_FILE_BYTES

WEB = {"ports": ["80:8000"]}
NGINX = {"image": "nginx:1.27", "ports": ["80:80"], "volumes": ["./site.conf:/etc/nginx/conf.d/default.conf"]}


def mounting(folder, *volumes, files=None, **more):
    return imported(folder, {"web": {**WEB, "volumes": list(volumes), **more}}, files)


def problems(made):
    return [(note.place, note.message) for note in made.obstacles]


@pytest.mark.parametrize(
    ("volume", "words"),
    [
        ("./gone.yml:/etc/a.yml", "does not exist"),
        ("./logo.png:/srv/logo.png", "is binary"),
        ("./big.json:/srv/big.json", "is too large"),
        ("../out.conf:/etc/a.conf", "outside the project's folder"),
        ("./link.conf:/etc/a.conf", "outside the project's folder"),
        ("./app.sqlite:/srv/app.sqlite", "only a whole folder can be kept"),
        ("/var/run/docker.sock:/var/run/docker.sock", "the Docker socket"),
        ("/proc:/host/proc:ro", "the machine's /proc"),
        ("./site:/var/www/html", "only in the bind mount"),
        ("./pictures:/srv/pictures", "binary, large or many files"),
    ],
)
def test_what_cannot_be_mounted_is_an_obstacle_with_its_line(volume, words, tmp_path):
    write(tmp_path, {"out.conf": "x", "shop/site/index.php": "<?php", "shop/pictures/a.png": b"\x89PNG"})
    (tmp_path / "shop/link.conf").symlink_to(tmp_path / "out.conf")

    made = mounting(tmp_path, volume, files={"logo.png": b"\x89PNG", "big.json": "1" * (MOUNTED_FILE_BYTES + 1)})

    ((place, message),) = problems(made)
    assert (place, words in message) == ("compose.yaml:9", True)
    assert "files" not in made["web"]
    assert made["web"]["obstacles"][0]["problem"] == message


def test_a_folder_of_settings_becomes_its_files_by_their_paths_from_the_answers(tmp_path):
    files = {"conf/a.yml": "a: 1", "conf/more/b.yml": "b: 1", "conf/.gitkeep": ""}
    mounting(tmp_path, "./conf:/etc/shop", files=files)

    made = Imported(tmp_path / "shop", answers_folder=tmp_path / "shop/infra")

    assert made["web"]["files"] == [
        {"path": "/etc/shop/a.yml", "source": "../conf/a.yml"},
        {"path": "/etc/shop/more/b.yml", "source": "../conf/more/b.yml"},
    ]
    assert (made.obstacles, made.conversion.verdict.headline) == ([], "Nothing known stops this from running.")


@pytest.mark.parametrize(
    ("names", "mounted"),
    [(["a", "b", "z"], ["a", "default", "z"]), (["x", "y"], ["default", "y"]), (["a", "default"], ["a", "default"])],
)
def test_a_folder_of_sites_hides_nginxs_own_and_keeps_its_order(names, mounted, tmp_path):
    files = {f"sites/{name}.conf": "server {}" for name in names}

    made = mounting(tmp_path, "./sites:/etc/nginx/conf.d", files=files, image="nginx")

    assert [file["path"] for file in made["web"]["files"]] == [f"/etc/nginx/conf.d/{name}.conf" for name in mounted]


def test_a_config_is_a_file_and_one_without_a_file_is_an_obstacle(tmp_path):
    web = {"image": "a:1", "configs": ["plain", {"source": "inline", "target": "/etc/b"}]}
    compose = {"services": {"web": web}, "configs": {"plain": {"file": "./a.ini"}, "inline": {"content": "x"}}}

    made = Imported(write(tmp_path, {"compose.yaml": compose, "a.ini": "x"}))

    assert made["web"]["files"] == [{"path": "/plain", "source": "a.ini"}]
    assert made.note("config inline is no file").kind == "obstacle"


@pytest.mark.parametrize("source", ["./data", "/srv/shop/data", "~/shop", "${UNSET}", "./uploads"])
def test_a_folder_for_data_is_a_share(source, tmp_path):
    made = mounting(tmp_path, f"{source}:/var/shop", files={"uploads/a.txt": "x"})

    assert [(volume["path"], volume["kind"]) for volume in made["web"]["volumes"]] == [("/var/shop", "files")]
    assert made.obstacles == []


@pytest.mark.parametrize(
    ("dockerfile", "beside", "fix"),
    [
        ("FROM node\nCOPY package.json .", {}, "Add COPY"),
        ("FROM node", {"Dockerfile.prod": ""}, "Dockerfile.prod seems to be for production"),
        ("FROM node", {"compose.production.yml": ""}, "--from compose.production.yml"),
        ("FROM node AS dev\nFROM dev AS final\nCOPY . .", {}, "stage final"),
        ("FROM node AS dev\nCOPY src ./src", {}, None),
        ("FROM node AS one\nCOPY . .\nFROM nginx AS dev\nCOPY --from=one /dist /srv", {}, None),
    ],
)
def test_code_that_is_only_in_a_mount_points_to_what_is_for_production(dockerfile, beside, fix, tmp_path):
    files = {"Dockerfile": dockerfile, "src/a.js": "1", "package.json": "{}", **beside}

    made = mounting(tmp_path, ".:/app", build={"context": ".", "target": "dev"}, command="go", files=files)

    assert [fix in note.remedy for note in made.obstacles] == ([True] if fix else [])
    assert "volumes" not in made["web"]


@pytest.mark.parametrize(
    ("dockerfile", "more", "options"),
    [
        ("FROM node\nUSER node", {}, ["uid=1000", "gid=1000"]),
        (
            "FROM a\nARG ID=1200\nRUN addgroup -g 1300 g && adduser -D -u $ID me\nUSER me:g",
            {},
            ["uid=1200", "gid=1300"],
        ),
        ("FROM a\nRUN useradd -m me\nUSER me", {}, ["uid=1000", "gid=1000"]),
        ("FROM a", {"environment": {"PUID": "911", "PGID": "912"}}, ["uid=911", "gid=912"]),
        ("FROM grafana/grafana", {}, ["uid=472", "gid=472"]),
        ("FROM a", {"user": "5:6"}, ["uid=5", "gid=6"]),
        ("FROM a\nUSER 0", {}, []),
    ],
)
def test_a_share_belongs_to_the_images_user(dockerfile, more, options, tmp_path):
    made = mounting(tmp_path, "data:/data", build=".", files={"Dockerfile": dockerfile}, **more)

    assert [option for option in made["web"]["volumes"][0]["mount_options"] if "id=" in option] == options


def test_sqlite_that_two_services_write_is_an_obstacle(tmp_path):
    both = {"volumes": ["state:/state"], "environment": {"DB": "/state/a.db"}}

    made = imported(tmp_path, {"web": WEB | both, "worker": both})

    assert [message for _, message in problems(made)] == [
        "web and worker would damage the SQLite file that they share."
    ]


def test_copies_that_share_plain_files_keep_their_locks(tmp_path):
    made = mounting(tmp_path, "uploads:/uploads", deploy={"replicas": 2})

    assert (made["web"]["max_replicas"], "mount_options" in made["web"]["volumes"][0]) == (2, False)


def test_a_share_that_would_hide_the_images_files_is_an_obstacle(tmp_path):
    made = mounting(tmp_path, "code:/app", build=".", files={"Dockerfile": "FROM a\nWORKDIR /app\nCOPY . ."})

    assert made.note("hides what the image").kind == "obstacle"


def test_a_mounted_script_is_run_by_its_interpreter(tmp_path):
    files = {"go.sh": "#!/usr/bin/env bash\nexec serve"}

    made = mounting(tmp_path, "./go.sh:/go.sh", entrypoint="/go.sh --now", files=files)

    assert (made["web"]["command"], made.obstacles) == (["bash", "/go.sh", "--now"], [])


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ("proxy_pass http://app:8000;", None),
        ("upstream app {\n server app:8000;\n}\nproxy_pass http://app;", None),
        ("# proxy_pass http://my_api:1000;\nfastcgi_pass app:9000;", None),
        ("proxy_pass http://app;\nproxy_http_version 1.1;", None),
        ("proxy_pass http://app;\nproxy_http_version 1.1;\nproxy_set_header Host $host;", "On port 80"),
        ("proxy_pass http://my_api:8000;", "is called my-api in Azure"),
        ("return 301 https://$host$request_uri;", "sends plain HTTP to HTTPS"),
        ("resolver 127.0.0.11;", "Docker's name server"),
        ("proxy_pass http://unix:/run/app.sock;", "socket file"),
    ],
)
def test_a_proxys_settings_work_unchanged_or_name_their_line(settings, words, tmp_path):
    made = imported(tmp_path, {"edge": NGINX, "app": {}, "my_api": {}}, {"site.conf": settings})

    assert [(place, words in message) for place, message in problems(made)] == (
        [("site.conf:1", True)] if words else []
    )


def test_settings_that_name_a_managed_database_are_an_obstacle(tmp_path):
    web = WEB | {"volumes": ["./a.yml:/etc/a.yml"], "depends_on": ["db"]}

    made = imported(tmp_path, {"web": web, "db": {"image": "postgres:17"}}, {"a.yml": "db:\n  host: db"})

    assert problems(made) == [("a.yml:2", "web names the host db here, and the managed db has another.")]


@pytest.mark.parametrize(
    ("files", "more", "stops"),
    [
        ({"package.json": '{"dependencies": {"dotenv": "16"}}'}, {}, True),
        ({"app/settings.py": "load('.env')"}, {}, True),
        ({}, {"env_file": ".env", "command": "node --env-file=.env a.js"}, True),
        ({"package.json": '{"dependencies": {"dotenv": "16"}}'}, {"env_file": ".env"}, False),
        ({"package.json": '{"dependencies": {"dotenv": "16"}}', ".dockerignore": ".env*"}, {}, False),
        ({"a.py": "load('.env')", ".dockerignore": "# .env\n# keep * small"}, {}, True),
        ({"a.py": "load('.env')", ".dockerignore": ".*\n!.env*"}, {}, True),
        ({"a.py": "load('.env')", ".dockerignore": "!.env\n./.env"}, {}, False),
        ({"a.py": "load('.env')", ".dockerignore": ".env", "Dockerfile.dockerignore": "tmp"}, {}, True),
        ({"a.js": "process.env.A"}, {}, False),
    ],
)
def test_an_app_that_reads_the_env_file_from_its_image_is_told(files, more, stops, tmp_path):
    files = {"Dockerfile": "FROM node\nCOPY . .\nCMD go", ".env": "A=1", **files}

    made = mounting(tmp_path, build=".", files=files, **more)

    assert [".env is kept out" in message for _, message in problems(made)] == ([True] if stops else [])
    assert ("A" in made["web"].get("env", ())) == (stops or "env_file" in more)
