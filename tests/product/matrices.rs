//! Matrix files: reading, refusing, converting and fetching them.

use crate::support::{Run, Sandbox, shared, sparse_suite, tool};
use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;

const SMALL: &str = "%%MatrixMarket matrix coordinate real symmetric\n3 3 4\n1 1 4\n2 2 5\n3 3 6\n3 1 -1.5\n";

/// Rows, columns and the values row by row, from a file as `convert` writes it.
fn dense(written: &str) -> (usize, usize, Vec<[f64; 2]>) {
    let mut lines = written
        .lines()
        .skip(1)
        .map(|line| Vec::from_iter(line.split(' ').map(|word| word.parse::<f64>().unwrap())));
    let sizes = lines.next().unwrap();
    let (rows, cols) = (sizes[0] as usize, sizes[1] as usize);
    let mut values = vec![[0.0; 2]; rows * cols];
    for entry in lines {
        values[(entry[0] as usize - 1) * cols + entry[1] as usize - 1] =
            [entry[2], entry.get(3).copied().unwrap_or(0.0)];
    }
    (rows, cols, values)
}

#[test]
fn public_format_cases_read_as_scipy_reads_them() {
    let (Some(directory), sandbox) = (shared("matrices/format-cases"), Sandbox::new()) else {
        return;
    };
    for row in fs::read_to_string(directory.join("expected.tsv"))
        .unwrap()
        .lines()
        .skip(1)
    {
        let cells: Vec<&str> = row.split('\t').collect();
        let ran = sandbox
            .command("matrices convert")
            .arg(directory.join(cells[0]))
            .arg("out.mtx")
            .run();
        if cells.contains(&"refuse") {
            ran.exits(2).says(cells[0]);
            continue;
        }
        ran.exits(0);
        let values = cells[3].split(' ').map(|word| {
            word.parse::<num_complex::Complex64>()
                .map(|value| [value.re, value.im])
                .unwrap()
        });
        assert_eq!(
            dense(&sandbox.read("out.mtx")),
            (cells[1].parse().unwrap(), cells[2].parse().unwrap(), values.collect()),
            "{row}"
        );
    }
}

#[test]
fn a_matrix_survives_every_format() {
    let sandbox = Sandbox::new();
    sandbox.write("a.mtx", SMALL);
    for step in ["a.mtx b.bin", "b.bin c.mtx.gz", "c.mtx.gz d.mtx"] {
        sandbox.run(&format!("matrices convert {step}")).exits(0);
    }
    let values = [4.0, 0.0, -1.5, 0.0, 5.0, 0.0, -1.5, 0.0, 6.0].map(|value| [value, 0.0]);
    assert_eq!(dense(&sandbox.read("d.mtx")), (3, 3, values.into()));
    sandbox
        .run("matrices info b.bin")
        .exits(0)
        .says("entries: 5\nvalues: real\nsymmetry: symmetric");
    sandbox
        .run("matrices list")
        .exits(0)
        .says("built in")
        .says("nos7              missing");
}

#[test]
fn a_users_matrix_replaces_the_cases_own() {
    let sandbox = Sandbox::new();
    sandbox.write("mine.mtx", SMALL);
    sandbox.write("suite.yaml", sparse_suite("function: coo2csr, M: 100, N: 100"));
    assert_eq!(
        sandbox
            .journal_of("--yaml suite.yaml --matrix mine.mtx", 0)
            .with_outcome("passed")[0]["values"],
        4
    );
}

#[test]
fn a_damaged_matrix_is_the_users_fault_and_never_the_librarys() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "suite.yaml",
        sparse_suite("function: coo2csr, filename: [cut, renamed, grid]"),
    );
    sandbox.write("cut.mtx", &SMALL[..SMALL.len() - 9]);
    sandbox.write("renamed.bin", "#rocALUTION binary csr file\n\0\0\0\0");
    let ran = sandbox
        .run("--yaml suite.yaml --matrices-dir . --results journal.jsonl")
        .exits(2);
    ran.says("declares 4 entries and has 3").says("rocSPARSE");
    assert_eq!(sandbox.journal("journal.jsonl").counts(), [1, 0, 0, 2]);
    sandbox
        .run("--yaml suite.yaml --matrix cut.mtx")
        .exits(2)
        .never_says("[ RUN");
}

/// Serves `body` as `/Group/small.tar.gz` on loopback, and gives the server's address.
fn serve(body: Vec<u8>) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let head: Vec<String> = BufReader::new(&stream)
                .lines()
                .map_while(Result::ok)
                .take_while(|line| !line.is_empty())
                .collect();
            let (status, body) = if head[0].contains(" /Group/small.tar.gz ") {
                ("200 OK", &body[..])
            } else {
                ("404 Not Found", &[][..])
            };
            let head = format!(
                "HTTP/1.1 {status}\r\nContent-Length: {}\r\nConnection: close\r\n\r\n",
                body.len()
            );
            stream.write_all(&[head.as_bytes(), body].concat()).unwrap();
        }
    });
    address
}

#[test]
fn fetch_keeps_only_what_matches_its_checksum() {
    use md5::Digest;
    let (Some(_), sandbox) = (tool("curl"), Sandbox::new()) else {
        return;
    };
    let mut archive = tar::Builder::new(flate2::write::GzEncoder::new(Vec::new(), Default::default()));
    archive
        .append_path_with_name(sandbox.write("source.mtx", SMALL), "small/small.mtx")
        .unwrap();
    let archive = archive.into_inner().unwrap().finish().unwrap();
    let checksum: String = md5::Md5::digest(&archive)
        .iter()
        .map(|byte| format!("{byte:02x}"))
        .collect();
    let words = format!(
        "matrices fetch --matrices-dir out --catalogue list.txt --mirror {}",
        serve(archive)
    );
    let fetch = |catalogue: &str| {
        sandbox.write("list.txt", catalogue);
        sandbox.command(&words).env("no_proxy", "127.0.0.1").run()
    };
    fetch("Group/small 00").exits(2).says("checksum");
    assert_eq!(fs::read_dir(sandbox.path("out")).unwrap().count(), 0);
    fetch(&format!("Group/absent 00\nGroup/small {checksum}"))
        .exits(2)
        .says("404")
        .says("fetched");
    sandbox.run("matrices info out/small.bin").exits(0).says("entries: 5");
}
