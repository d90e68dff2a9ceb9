//! Drives the real window, on an X server of its own.

use std::{
    fs,
    io::{BufRead, BufReader},
    os::unix::fs::PermissionsExt,
    path::Path,
    process::{Child, Command, Stdio},
    time::{Duration, Instant},
};

use voxlean::Image;

use crate::{
    nbt::{STONE, chunk, filled_section},
    pack::{Draft, RED},
    run::{voxlean, within},
    save::{Region, Save},
};

/// Only a test that is failing waits this long.
const PATIENCE: Duration = Duration::from_secs(90);

/// Facing the middle of a stone wall, whose nearest blocks are at Z = 15.
const AT_WALL: &str =
    "wall.mca --eye 8.5,8.5,19.5 --look-at 8.5,8.5,0 --size 400x300 --distance 64";

struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

struct Viewer {
    process: Process,
    _server: Process,
    display: String,
    window: String,
    folder: Save,
    /// As a shell would split them.
    arguments: String,
}

fn cube_of(block: &str) -> Region {
    Region::new().chunk([0, 0], &chunk([0, 0], vec![filled_section(0, block)]))
}

fn wall() -> Save {
    Save::new().file("wall.mca", cube_of(STONE)).file("notes.txt", "no world")
}

#[track_caller]
fn wait_for<T>(what: &str, mut look: impl FnMut() -> Result<T, String>) -> T {
    let start = Instant::now();
    loop {
        match look() {
            Ok(found) => return found,
            Err(seen) => assert!(start.elapsed() < PATIENCE, "waited for {what}, and saw: {seen}"),
        }
        std::thread::sleep(Duration::from_millis(50));
    }
}

impl Viewer {
    fn open() -> Self {
        let viewer = Self::start(wall(), AT_WALL);
        viewer.shows("wall.mca - voxlean | 8,8,19 | stone at 8,8,15");
        viewer
    }

    fn start(folder: Save, arguments: &str) -> Self {
        let server = Command::new("Xvfb")
            .args("-displayfd 1 -nolisten tcp -noreset -screen 0 800x600x24".split(' '))
            .stdout(Stdio::piped())
            .spawn();
        let (mut server, mut number) = (Process(server.expect("Xvfb is installed")), String::new());
        BufReader::new(server.0.stdout.as_mut().unwrap()).read_line(&mut number).unwrap();
        let display = format!(":{}", number.trim());

        let process = Self::launch(&folder, arguments, &display, "1");
        let (window, arguments) = (String::new(), arguments.into());
        let mut viewer = Self { process, _server: server, display, window, folder, arguments };
        viewer.find_window();
        viewer
    }

    /// On a screen of this `scale`. Its system has no dialogs but the folder's `bin/zenity`.
    fn launch(folder: &Save, arguments: &str, display: &str, scale: &str) -> Process {
        let mut command = within(folder, "").0;
        command
            .args(shlex::split(arguments).unwrap())
            .envs([("DISPLAY", display), ("WINIT_X11_SCALE_FACTOR", scale)])
            .envs([("XDG_STATE_HOME", folder.join("state")), ("PATH", folder.join("bin"))])
            .env_remove("WAYLAND_DISPLAY")
            .env_remove("DBUS_SESSION_BUS_ADDRESS")
            .stderr(fs::File::create(folder.join("log")).unwrap());
        if folder.join("bin/zenity").exists() {
            command.env("DBUS_SESSION_BUS_ADDRESS", "disabled:");
        }
        Process(command.spawn().unwrap())
    }

    fn find_window(&mut self) {
        let search =
            format!("search --all --onlyvisible --pid {} --name voxlean", self.process.0.id());
        self.window = wait_for("the window", || self.xdotool(&search));
        self.act("windowfocus --sync WINDOW mousemove --window WINDOW 200 150");
    }

    /// Kills it, and starts it again.
    fn restart(&mut self, scale: &str) {
        self.process.0.kill().and_then(|()| self.process.0.wait()).unwrap();
        self.process = Self::launch(&self.folder, &self.arguments, &self.display, scale);
        self.find_window();
    }

    /// Quits it, and starts it again.
    fn reopen(&mut self, arguments: &str) {
        self.act("key ctrl+q");
        self.ends_well();
        self.arguments = arguments.into();
        self.restart("1");
    }

    /// The text of all recovery files.
    fn journals(&self) -> String {
        let files = fs::read_dir(self.folder.join("state/voxlean/recovery")).into_iter().flatten();
        files.filter_map(|file| fs::read_to_string(file.unwrap().path()).ok()).collect()
    }

    fn xdotool(&self, commands: &str) -> Result<String, String> {
        let commands = commands.replace("WINDOW", &self.window);
        let output = Command::new("xdotool")
            .args(commands.split(' '))
            .env("DISPLAY", &self.display)
            .output();
        let output = output.expect("xdotool is installed");
        let text = String::from_utf8_lossy(&output.stdout).trim().to_owned();
        if output.status.success() { Ok(text) } else { Err(self.log()) }
    }

    #[track_caller]
    fn act(&self, commands: &str) {
        self.xdotool(commands).unwrap();
    }

    fn log(&self) -> String {
        fs::read_to_string(self.folder.join("log")).unwrap()
    }

    #[track_caller]
    fn has_title(&self, what: &str, is_wanted: impl Fn(&str) -> bool) {
        wait_for(what, || {
            let title = self.xdotool("getwindowname WINDOW")?;
            is_wanted(&title).then_some(()).ok_or(title)
        });
    }

    /// The title ends in "loading" until an edit is drawn.
    #[track_caller]
    fn shows(&self, ending: &str) {
        self.has_title(ending, |title| title.ends_with(ending));
    }

    #[track_caller]
    fn tells(&self, words: &str) {
        wait_for(words, || self.log().contains(words).then_some(()).ok_or(self.log()));
    }

    #[track_caller]
    fn asks(&self) {
        self.has_title("the question", |title| title.contains("| Unsaved edits"));
    }

    fn enter(&self, key: &str, text: &str) {
        self.act(&format!("key {key} type -- {text}"));
        self.act("key Return");
    }

    fn screenshot(&self, number: u32) -> Image {
        self.picture_by("F2", number)
    }

    fn picture_by(&self, key: &str, number: u32) -> Image {
        let name = format!("voxlean-{number}.png");
        self.act(&format!("key {key}"));
        self.tells(&name);
        Image::from_png(&fs::read(self.folder.join(&name)).unwrap()).unwrap()
    }

    fn copied_command(&self) -> String {
        let commands = || Vec::from_iter(self.log().split("command: ").skip(1).map(String::from));
        let earlier = commands().len();
        self.act("key F4");
        wait_for("the command", || {
            let latest = commands().into_iter().nth(earlier);
            latest.and_then(|text| Some(text.split_once('\n')?.0.into())).ok_or(self.log())
        })
    }

    fn ends_well(&mut self) {
        let status = wait_for("the end", || self.process.0.try_wait().unwrap().ok_or(self.log()));
        assert_eq!(status.code(), Some(0), "{}", self.log());
    }
}

/// What a shell makes of `command`, in another folder.
fn rendered(command: &str) -> Image {
    let folder = Save::new();
    let output = Command::new("/bin/sh")
        .args(["-c", command])
        .current_dir(folder.path())
        .env("PATH", Path::new(env!("CARGO_BIN_EXE_voxlean")).parent().unwrap())
        .env("XDG_CACHE_HOME", folder.path())
        .output()
        .unwrap();
    assert!(output.status.success(), "{command}: {}", String::from_utf8_lossy(&output.stderr));
    Image::from_png(&fs::read(folder.join("voxlean-view.png")).unwrap()).unwrap()
}

/// But for a few pixels, where two faces meet at one depth or two tiles round apart.
#[track_caller]
fn assert_same(a: &Image, b: &Image) {
    assert_eq!(a.size(), b.size());
    let pixels = a.rgba().chunks(4).zip(b.rgba().chunks(4));
    let differing =
        pixels.filter(|(a, b)| a.iter().zip(*b).any(|(a, b)| a.abs_diff(*b) > 2)).count();
    assert!(differing * 2000 < a.rgba().len() / 4, "{differing} pixels differ");
}

/// The pixels that differ by more than the passing clouds can explain.
fn changed_pixels(a: &Image, b: &Image) -> usize {
    let pixels = a.rgba().chunks(4).zip(b.rgba().chunks(4));
    pixels.filter(|(a, b)| a[1].abs_diff(b[1]) > 16).count()
}

#[test]
fn a_user_flies_edits_resizes_saves_and_quits() {
    let mut viewer = Viewer::open();
    let whole = viewer.screenshot(1);
    assert_eq!(whole.size(), [400, 300]);

    // The first click takes the mouse.
    viewer.act("click 1 click 1");
    viewer.shows("stone at 8,8,14");
    let broken = changed_pixels(&whole, &viewer.screenshot(2));
    assert!(broken > 500, "{broken} pixels changed");
    viewer.act("key ctrl+z");
    viewer.shows("stone at 8,8,15");
    assert_eq!(changed_pixels(&whole, &viewer.screenshot(3)), 0);
    viewer.act("key ctrl+y");
    viewer.shows("stone at 8,8,14");
    viewer.act("click 3");
    viewer.shows("bricks at 8,8,15");

    viewer.act("keydown s");
    viewer.has_title("the camera to back away", |title| {
        title.contains("| 8,8,") && !title.contains("8,8,19")
    });
    viewer.act("keyup s key Escape");
    viewer.enter("g", "3,4,20");
    viewer.has_title("the new place", |title| title.contains("| 3,4,20"));
    viewer.enter("ctrl+o", "notes.txt");
    viewer.asks();
    viewer.act("key Delete");
    viewer.tells("error: notes.txt");

    viewer.act("key p key c windowsize --sync WINDOW 700 500");
    viewer.enter("g", "5,4,20");
    viewer.has_title("a frame at the new size", |title| title.contains("| 5,4,20"));
    assert_eq!(viewer.screenshot(4).size(), [700, 500]);

    viewer.act("key ctrl+q");
    viewer.asks();
    viewer.act("key Return");
    viewer.has_title("a name to be asked for", |title| title.contains("| Save the world as"));
    viewer.act("type mine");
    viewer.act("key Return");
    viewer.ends_well();
    assert_eq!(viewer.journals(), "");
    let saved = voxlean("inspect --json --at 8,8,15").on(viewer.folder.join("mine.voxlean")).json();
    assert_eq!(
        (&saved["state_at"], &saved["blocks"][STONE]),
        (&"minecraft:bricks".into(), &4095.into())
    );
}

#[test]
fn edits_outlast_a_lost_device_and_a_kill() {
    let mut viewer = Viewer::open();
    viewer.act("click 1 click 1");
    viewer.shows("stone at 8,8,14");
    let before = viewer.screenshot(1);
    viewer.act("key F9");
    viewer.tells("the GPU was lost, and is back");
    viewer.act("click 3");
    viewer.shows("bricks at 8,8,15");
    viewer.act("key ctrl+z");
    viewer.shows("stone at 8,8,14");
    assert_eq!(changed_pixels(&before, &viewer.screenshot(2)), 0);

    viewer.act("click 3");
    wait_for("four entries", || {
        Some(viewer.journals()).filter(|text| text.lines().count() == 5).ok_or(viewer.journals())
    });
    viewer.restart("1");
    viewer.has_title("the offer", |title| title.contains("| Recover edits"));
    viewer.act("key Escape");
    viewer.has_title("no offer", |title| !title.contains("| Recover edits"));
    viewer.enter("ctrl+o", "wall.mca");
    viewer.has_title("the offer again", |title| title.contains("| Recover edits"));
    // The second time, they come from the journal that took the first one's place.
    for _ in 0..2 {
        viewer.restart("1");
        viewer.has_title("the offer", |title| title.contains("| Recover edits"));
        viewer.act("key Return");
        viewer.shows("voxlean* | 8,8,19 | bricks at 8,8,15");
        wait_for("one journal", || {
            Some(()).filter(|()| viewer.journals().lines().count() == 5).ok_or(viewer.journals())
        });
    }
    viewer.act("key ctrl+q");
    viewer.asks();
    viewer.act("key Delete");
    viewer.ends_well();
    assert_eq!(viewer.journals(), "");
}

#[test]
fn keys_work_after_tab_a_click_breaks_in_an_orbit_and_a_dense_screen_gets_more_pixels() {
    let mut viewer = Viewer::open();
    viewer.act("key Tab key Tab");
    viewer.enter("g", "8.5,8.5,20.5");
    viewer.shows("| 8,8,20 | stone at 8,8,15");
    viewer.act("key o click 1");
    viewer.shows("stone at 8,8,14");

    viewer.restart("2");
    viewer.has_title("a frame", |title| title.contains("8,8,19"));
    assert_eq!(viewer.screenshot(1).size(), [800, 600]);
}

#[test]
fn the_copied_command_gives_the_screenshot_of_a_generated_world_that_was_still_loading() {
    let options =
        "--seed 7 --size 240x180 --distance 96 --fov 50 --hour 16:20 --time 3 --angle 200,35";
    let viewer = Viewer::start(Save::new(), options);
    viewer.act("key t");
    let screenshot = viewer.screenshot(1);
    let command = viewer.copied_command();
    assert!(command.contains("--seed 7") && command.contains("--fov 50 "), "{command}");
    assert!(command.contains("--hour 16.333334 "), "the day has passed: {command}");
    assert_same(&screenshot, &rendered(&command));
    viewer.has_title("its name", |title| title.starts_with("seed 7 - voxlean"));
}

#[test]
fn the_copied_command_has_the_dimension_packs_cut_and_projection_and_a_screenshot_can_be_large() {
    let folder = Save::new()
        .file("it's $HOME/region/r.0.0.mca", cube_of("minecraft:dirt"))
        .file("it's $HOME/DIM1/region/r.0.0.mca", cube_of(STONE))
        .file("red pack.zip", Draft::default().texture("stone", RED).zip());
    let options = "\"it's \\$HOME\" --dimension end --pack 'red pack.zip' --crop 2,,:,,12 --ortho \
                   --eye 20.5,24.5,28 --look-at 8.5,8.5,8 --size 400x300 --distance 64 --quality low";
    let viewer = Viewer::start(folder, options);
    viewer.has_title("its name", |title| title.starts_with("it's $HOME (end) - voxlean"));
    viewer.shows("stone at 11,12,12");
    viewer.act("key t key x key bracketleft");
    let (screenshot, command) = (viewer.screenshot(1), viewer.copied_command());
    assert!(command.contains("--crop 2,,:,11,12 "), "{command}");
    let is_red = |pixel: &&[u8]| pixel[0] > 60 && pixel[1] == 0;
    assert!(screenshot.rgba().chunks(4).filter(is_red).count() > 5000);
    assert_same(&screenshot, &rendered(&command));
    assert_same(&viewer.picture_by("F3", 2), &rendered(&command.replace("400x300", "1200x900")));
}

#[test]
fn edits_under_a_cut_reach_the_whole_world_and_an_export_is_no_save() {
    let mut viewer = Viewer::open();
    viewer.act("key x");
    viewer.enter("g", "8.5,8.5,20.5");
    viewer.shows("| 8,8,20 | stone at 8,8,15");
    viewer.act("click 1 click 1");
    viewer.shows("stone at 8,8,14");
    viewer.enter("g", "3,4");
    viewer.has_title("the cut's surface", |title| title.contains("| 3,10,4"));

    for name in ["wall.schem", "wall.vox", "wall.glb"] {
        viewer.enter("ctrl+shift+s", name);
        viewer.tells(&format!("exported: {name}"));
    }
    viewer.act("key ctrl+q");
    viewer.asks();
    viewer.act("key Return");
    viewer.has_title("a name to be asked for", |title| title.contains("| Save the world as"));
    viewer.act("type again.schem");
    viewer.act("key Return");
    viewer.tells("exported: again.schem");
    viewer.asks();
    viewer.act("key Escape");
    viewer.has_title("the question to go", |title| !title.contains("| Unsaved edits"));
    viewer.enter("ctrl+s", "mine");
    viewer.has_title("the new name", |title| title.starts_with("mine.voxlean - voxlean |"));
    let command = viewer.copied_command();
    assert!(command.contains("/mine.voxlean --crop ,,:,8, "), "{command}");

    let inspect =
        |name: &str| within(&viewer.folder, &format!("inspect --json --at 8,8,15 {name}")).json();
    for name in ["wall.schem", "mine.voxlean"] {
        let saved = inspect(name);
        assert_eq!(
            (&saved["state_at"], &saved["blocks"][STONE]),
            (&"minecraft:air".into(), &4095.into())
        );
    }

    // A part cannot take the place of the whole.
    viewer.reopen(&AT_WALL.replace("wall.mca", "mine.voxlean --crop ,,:,9,"));
    viewer.shows("stone at 8,8,14");
    viewer.enter("ctrl+s", "mine");
    wait_for("a refusal", || {
        viewer.act("key Return");
        viewer.log().contains("mine.voxlean: it is the input").then_some(()).ok_or(viewer.log())
    });
}

#[test]
fn a_world_reopens_where_it_was_left_unless_the_options_say_otherwise() {
    let folder = Save::new()
        .file("home/region/r.0.0.mca", cube_of(STONE))
        .file("home/DIM1/region/r.0.0.mca", cube_of("minecraft:end_stone"));
    let plain = "home --size 400x300 --distance 32 --quality low";
    let mut viewer = Viewer::start(folder, &format!("{plain} --dimension end"));
    viewer.enter("g", "40,40");
    viewer.tells("there is no terrain at 40,40");
    viewer.enter("g", "3,4");
    viewer.has_title("the surface", |title| title.contains("| 3,17,4"));

    viewer.reopen(plain);
    viewer.has_title("that place", |title| title.starts_with("home (end) - voxlean | 3,17,4"));
    viewer.reopen(&format!("{plain} --eye 1,30,2"));
    viewer.has_title("the given place", |title| title.starts_with("home - voxlean | 1,30,2"));
    viewer.enter("g", "5,25,6");
    wait_for("a bookmark", || {
        let places = fs::read_to_string(viewer.folder.join("state/voxlean/places.json")).unwrap();
        places.contains("[5.0,25.0,6.0]").then_some(()).ok_or(places)
    });
    viewer.arguments = plain.into();
    viewer.restart("1");
    viewer.has_title("the last place", |title| title.starts_with("home - voxlean | 5,25,6"));
    assert_eq!(fs::read_dir(viewer.folder.join("home")).unwrap().count(), 2);
}

#[test]
fn the_systems_dialogs_open_and_save_beside_the_frames() {
    // It notes its arguments, and answers once the test has put an answer beside it.
    let zenity = "#!/bin/sh\nPATH=/bin:/usr/bin\necho \"$@\" > \"$0.asked\"\n\
                  for try in $(seq 900); do [ -e \"$0.answer\" ] && break; sleep 0.1; done\n\
                  cat \"$0.answer\" && rm \"$0.answer\"";
    let folder = wall().file("bin/zenity", zenity).file("home/region/r.0.0.mca", cube_of(STONE));
    fs::set_permissions(folder.join("bin/zenity"), fs::Permissions::from_mode(0o755)).unwrap();
    let viewer = Viewer::start(folder, AT_WALL);
    let answer = |option: &str, name: &str| {
        wait_for(option, || {
            let asked =
                fs::read_to_string(viewer.folder.join("bin/zenity.asked")).unwrap_or_default();
            asked.contains(option).then_some(()).ok_or(asked)
        });
        let (draft, answer) =
            (viewer.folder.join("draft"), viewer.folder.join("bin/zenity.answer"));
        fs::write(&draft, viewer.folder.join(name).to_str().unwrap()).unwrap();
        fs::rename(draft, answer).unwrap();
    };

    viewer.act("key ctrl+shift+s");
    viewer.has_title("a frame", |title| title.contains("| Save the world as"));
    answer("--save", "copy");
    viewer.has_title("the copy", |title| title.starts_with("copy.voxlean - voxlean"));
    viewer.act("key ctrl+shift+o");
    answer("--directory", "home");
    viewer.has_title("the folder's world", |title| title.starts_with("home - voxlean"));
}
