//! Reads public matrix files, and fetches one from a local server.

use crate::requirements::{Missing, shared, tool};
use crate::support::{Run, SMALL_MATRIX, Sandbox, dense_matrix};
use crate::test_list::{Test, quick};
use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;

pub const TESTS: &[Test] = &[
    quick!(public_format_cases_read_as_scipy_reads_them),
    quick!(fetch_keeps_only_what_matches_its_checksum),
];

fn public_format_cases_read_as_scipy_reads_them() -> Result<(), Missing> {
    let directory = shared("matrices/format-cases")?;
    let sandbox = Sandbox::new();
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
            dense_matrix(&sandbox.read("out.mtx")),
            (cells[1].parse().unwrap(), cells[2].parse().unwrap(), values.collect()),
            "{row}"
        );
    }
    Ok(())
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

fn fetch_keeps_only_what_matches_its_checksum() -> Result<(), Missing> {
    use md5::Digest;
    tool("curl")?;
    let sandbox = Sandbox::new();
    let mut archive = tar::Builder::new(flate2::write::GzEncoder::new(Vec::new(), Default::default()));
    archive
        .append_path_with_name(sandbox.write("source.mtx", SMALL_MATRIX), "small/small.mtx")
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
    Ok(())
}
