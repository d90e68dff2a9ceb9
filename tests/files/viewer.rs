//! Drives the real window, on an X server of its own.

use std::{
    fs,
    io::{BufRead, BufReader},
    process::{Child, Command, Stdio},
    time::{Duration, Instant},
};

use voxlean::Image;

use crate::{
    nbt::{STONE, chunk, filled_section},
    run::voxlean,
    save::{Region, Save},
};

/// Only a test that is failing waits this long.
const PATIENCE: Duration = Duration::from_secs(90);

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
    /// Facing the middle of a stone wall, whose nearest blocks are at Z = 15.
    fn open() -> Self {
        let server = Command::new("Xvfb")
            .args("-displayfd 1 -nolisten tcp -noreset -screen 0 800x600x24".split(' '))
            .stdout(Stdio::piped())
            .spawn();
        let (mut server, mut number) = (Process(server.expect("Xvfb is installed")), String::new());
        BufReader::new(server.0.stdout.as_mut().unwrap()).read_line(&mut number).unwrap();
        let display = format!(":{}", number.trim());

        let wall = Region::new().chunk([0, 0], &chunk([0, 0], vec![filled_section(0, STONE)]));
        let folder = Save::new().file("wall.mca", wall).file("notes.txt", "no world");
        let process = Self::launch(&folder, &display, "1");
        let mut viewer = Self { process, _server: server, display, window: String::new(), folder };
        viewer.find_window();
        viewer.shows("| 8,8,19 | stone at 8,8,15");
        viewer
    }

    /// On a screen of this `scale`.
    fn launch(folder: &Save, display: &str, scale: &str) -> Process {
        let options = "--eye 8.5,8.5,19.5 --look-at 8.5,8.5,0 --size 400x300 --distance 64";
        let process = (voxlean(options).on("wall.mca").0.current_dir(folder.path()))
            .envs([("DISPLAY", display), ("WINIT_X11_SCALE_FACTOR", scale)])
            .env("XDG_STATE_HOME", folder.join("state"))
            .env_remove("WAYLAND_DISPLAY")
            .stderr(fs::File::create(folder.join("log")).unwrap())
            .spawn();
        Process(process.unwrap())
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
        self.process = Self::launch(&self.folder, &self.display, scale);
        self.find_window();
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
        self.act(&format!("key {key} type {text}"));
        self.act("key Return");
    }

    fn screenshot(&self, number: u32) -> Image {
        let name = format!("voxlean-{number}.png");
        self.act("key F2");
        self.tells(&name);
        Image::from_png(&fs::read(self.folder.join(&name)).unwrap()).unwrap()
    }

    fn ends_well(&mut self) {
        let status = wait_for("the end", || self.process.0.try_wait().unwrap().ok_or(self.log()));
        assert_eq!(status.code(), Some(0), "{}", self.log());
    }
}

/// The pixels that differ by more than the passing day can explain.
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
