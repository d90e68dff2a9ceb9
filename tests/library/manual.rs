//! The README and `docs/` against the code: their samples, commands and links.

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use voxlean::{
    Blocks, Files, Geometry,
    wgpu::{self, util::DeviceExt},
};

use crate::{
    samples,
    stage::{Gpu, Stage, options},
    support::{built, image},
};

struct Page {
    path: PathBuf,
    /// All that is outside its fences.
    prose: String,
    /// Each fence's language and content.
    fences: Vec<(String, String)>,
}

impl Page {
    fn read(path: PathBuf) -> Self {
        let text = fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
        let parts = || text.split("```");
        let fence = |part: &str| part.split_once('\n').map(|(a, b)| (a.into(), b.into())).unwrap();
        let fences = parts().skip(1).step_by(2).map(fence).collect();
        Self { path, prose: parts().step_by(2).collect(), fences }
    }

    /// As GitHub makes them.
    fn anchors(&self) -> impl Iterator<Item = String> {
        self.prose.lines().filter(|line| line.starts_with('#')).map(|heading| {
            let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
            words.replace(|letter: char| !letter.is_alphanumeric() && !"-_".contains(letter), "")
        })
    }
}

fn pages() -> impl Iterator<Item = Page> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let docs = fs::read_dir(root.join("docs")).unwrap().map(|entry| entry.unwrap().path());
    docs.filter(|path| path.extension().is_some_and(|ending| ending == "md"))
        .chain(["README.md", "CHANGELOG.md", "assets/README.md"].map(|name| root.join(name)))
        .map(Page::read)
}

/// The contents of all fences of `language`.
fn fenced(language: &str) -> Vec<String> {
    let fences = pages().flat_map(|page| page.fences);
    let found = Vec::from_iter(fences.filter(|(own, _)| own == language).map(|(_, code)| code));
    assert!(!found.is_empty(), "no page has a sample in {language}");
    found
}

#[test]
fn every_rust_sample_is_compiled() {
    // So that none escapes as `rs`, as `rust,ignore` or without a language.
    for (language, code) in pages().flat_map(|page| page.fences) {
        let is_known = ["rust", "sh", "csv", "toml", "html", "text"].contains(&&*language);
        assert!(is_known, "no test reads the language `{language}` of:\n{code}");
    }
    let unindented =
        |code: &str| String::from_iter(code.lines().flat_map(|line| ["\n", line.trim()])) + "\n";
    let compiled = unindented(include_str!("samples.rs"));
    for sample in fenced("rust") {
        assert!(compiled.contains(&unindented(&sample)), "samples.rs lacks:\n{sample}");
    }
}

#[test]
fn every_command_has_options_and_values_that_voxlean_takes() {
    let scripts = fenced("sh").concat();
    let commands = Vec::from_iter(scripts.lines().filter_map(|line| line.strip_prefix("voxlean ")));
    // It parses all that comes before `--help`, and then runs nothing.
    let parse = |arguments: &str| {
        let mut voxlean = Command::new(env!("CARGO_BIN_EXE_voxlean"));
        let words = shlex::split(arguments).unwrap().into_iter().take_while(|word| word != ">");
        voxlean.args(words).arg("--help").output().unwrap()
    };
    assert!(!parse("render --size large").status.success() && !commands.is_empty());
    for arguments in commands {
        let output = parse(arguments);
        assert!(output.status.success(), "{arguments}: {}", output.stderr.escape_ascii());
    }
}

#[test]
fn the_sample_shader_lights_a_face_by_its_binding() {
    let gpu = Gpu::new();
    let entry = wgpu::BindGroupLayoutEntry {
        binding: 0,
        visibility: wgpu::ShaderStages::FRAGMENT,
        ty: wgpu::BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset: false,
            min_binding_size: None,
        },
        count: None,
    };
    let layout = wgpu::BindGroupLayoutDescriptor { label: None, entries: &[entry] };
    let layout = gpu.device.create_bind_group_layout(&layout);
    let to_sun = gpu.device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
        label: None,
        contents: bytemuck::cast_slice(&[0.0_f32, 1.0, 0.0, 0.0]),
        usage: wgpu::BufferUsages::UNIFORM,
    });
    let group = gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: None,
        layout: &layout,
        entries: &[wgpu::BindGroupEntry { binding: 0, resource: to_sun.as_entire_binding() }],
    });
    let mut stage = Stage::new(&gpu, options(Geometry::Packed));
    samples::shading_own_shader((&mut stage.renderer, stage.view), layout, group).unwrap();
    let mut world = built(&[([0; 3], [0; 3], "vox:ffffff")]);
    let mut red_from = |eye| stage.look(eye, [0.5; 3]).shoot(&mut world).at(0.5, 0.5)[0];
    // In sRGB, 0.3 is 149.
    assert_eq!([red_from([0.5, 5.0, 0.5]), red_from([5.0, 0.5, 0.5])], [255, 149]);
}

#[test]
fn the_sample_tables_load_or_are_quoted_from_the_built_in_ones() {
    let built_in = Vec::from_iter(include_str!("../../assets/textures.csv").lines());
    let is_quoted = |table: &String| table.lines().all(|row| built_in.contains(&row));
    for table in fenced("csv").into_iter().filter(|table| !is_quoted(table)) {
        let mut files = Files::in_memory();
        for name in table.split([',', '\n']).filter(|cell| cell.ends_with(".png")) {
            files.insert(name, image(16, |_, _| [255; 4]).to_png().unwrap());
        }
        files.insert("blocks.csv", &*table);
        let blocks = Blocks::vanilla();
        blocks.load_table_in(&files, "blocks.csv").unwrap();
        for row in table.lines().skip(1) {
            blocks.state(row.split(',').next().unwrap()).unwrap();
        }
    }
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    for page in pages() {
        let links = page.prose.split("](").skip(1).map(|rest| rest.split_once(')').unwrap().0);
        for link in links.filter(|link| !link.starts_with("https://")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let path =
                if file.is_empty() { page.path.clone() } else { page.path.with_file_name(file) };
            let is_found = path.exists()
                && (anchor.is_empty() || Page::read(path).anchors().any(|own| own == anchor));
            assert!(is_found, "{} links to {link}", page.path.display());
        }
    }
}
