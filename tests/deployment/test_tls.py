"""PostgreSQL and Redis over TLS, with a certificate of our own that names only "localhost"."""

import shutil
import subprocess
from urllib.parse import urlencode

import psycopg
import pytest
from kombu import Connection
from kombu.exceptions import OperationalError

from evosite.environment import Environment
from experiments_app.lab.core.errors import InputError
from tests.support.needs import program
from tests.support.patience import wait_for
from tests.support.services import Postgres
from tests.support.site import evosite, free_port


def certify(folder, name, *options):
    """A self-signed certificate and its key."""
    certificate, key = folder / f"{name}.crt", folder / f"{name}.key"
    request = f"req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -subj /CN={name}".split()
    command = [program("openssl"), *request, "-out", certificate, "-keyout", key, *options]
    subprocess.run(command, check=True, capture_output=True)
    return certificate, key


def certify_server(folder):
    return certify(folder, "localhost", "-nodes", "-addext", "subjectAltName=DNS:localhost")


def test_a_backup_presents_and_checks_the_certificates_of_the_address(tmp_path):
    program("pg_dump")
    own, own_key = certify(tmp_path, "evosite", "-passout", "pass:key's secret")
    with Postgres() as server:
        certificate, key = certify_server(server.folder)
        shutil.chown(key, server.folder.owner())
        shutil.copy(own, server.folder)
        with psycopg.connect(server.url(), autocommit=True) as connection:
            connection.execute("CREATE TABLE django_migrations ()")
        tls = (
            f"ssl=on\nssl_cert_file='{certificate}'\nssl_key_file='{key}'\nssl_ca_file='{own.name}'"
        )
        (server.folder / "postgresql.auto.conf").write_text(tls)
        (server.folder / "pg_hba.conf").write_text("hostssl all all samehost cert\n")
        server.crash()
        server.start()
        options = {"sslmode": "verify-full", "sslrootcert": certificate, "sslcert": own}
        options |= {"sslkey": own_key, "sslpassword": "key's secret"}
        url = f"{server.url().replace('127.0.0.1', 'localhost')}?{urlencode(options)}"
        # Were the address's own mode dropped, this one would hold.
        variables = {"DATABASE_URL": url, "PGSSLMODE": "disable"}
        done = evosite(tmp_path / "data", "backup", tmp_path / "copy", **variables)
    assert (done.returncode, done.stderr) == (0, "")
    assert b"django_migrations" in (tmp_path / "copy").read_bytes()


def connects(url):
    with Connection(Environment.parse({"broker_url": url}).broker_url) as connection:
        try:
            return bool(connection.ensure_connection(max_retries=0))
        except OperationalError:
            return False


def test_redis_over_tls_must_show_a_trusted_certificate_with_its_name(tmp_path):
    (certificate, key), port = certify_server(tmp_path), free_port()
    options = f"--bind 127.0.0.1 --port 0 --tls-port {port} --tls-auth-clients no".split()
    files = ["--tls-cert-file", certificate, "--tls-key-file", key, "--dir", tmp_path]
    server = subprocess.Popen(
        [program("redis-server"), *options, *files], stdout=subprocess.DEVNULL
    )
    try:
        wait_for(lambda: connects(f"rediss://localhost:{port}/0?ssl_cert_reqs=CERT_NONE"))
        assert not connects(f"rediss://localhost:{port}/0")
        assert connects(f"rediss://localhost:{port}/0?ssl_ca_certs={certificate}")
        assert not connects(f"rediss://127.0.0.1:{port}/0?ssl_ca_certs={certificate}")
    finally:
        server.kill()
        server.wait()


def test_a_mistyped_demand_for_a_certificate_is_refused():
    with pytest.raises(InputError, match="ssl_cert_reqs=required"):
        Environment.parse({"broker_url": "rediss://localhost/0?ssl_cert_reqs=require"})
