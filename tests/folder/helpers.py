from wizard.folder import commit, prepare

MAIN = """\
resource "app" "web" {
  name   = "web"
  cpu    = 1
  memory = "2Gi"

  ingress {
    port = 80
  }
}
"""
NEW_PORT = MAIN.replace("80", "8080")
EDITED = "# mine\n" + MAIN


def generate(folder, files, memory=None, **options):
    """Prepare and commit. Returns each file's action, and the backup folder."""
    update = prepare(folder, files, memory or {}, **options)
    return {change.name: change.action for change in update.changes}, commit(update)


def put(path, text):
    path.write_bytes(text.encode())


def get(path):
    return path.read_bytes().decode()


def tree(folder):
    """Everything below a folder: a file's bytes and mode, or None for a folder."""
    return {
        path.relative_to(folder).as_posix(): (path.read_bytes(), path.lstat().st_mode) if path.is_file() else None
        for path in folder.rglob("*")
    }
