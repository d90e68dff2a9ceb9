//! A host's own window, loop and pipeline: its beacon is drawn between the terrain's opaque and
//! translucent stages, so blocks hide it and water covers it. `cargo run --example window`

mod beacon;
mod game;

use game::Game;
use winit::{
    application::ApplicationHandler,
    event::WindowEvent,
    event_loop::{ActiveEventLoop, EventLoop},
    window::WindowId,
};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

struct App {
    game: Option<Game>,
    outcome: Result<()>,
}

impl App {
    fn end_if_failed(&mut self, events: &ActiveEventLoop, outcome: Result<()>) {
        if outcome.is_err() {
            self.outcome = outcome;
            events.exit();
        }
    }
}

impl ApplicationHandler for App {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        let outcome = Game::new(events).map(|game| self.game = Some(game));
        self.end_if_failed(events, outcome);
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(game) = &mut self.game else { return };
        let outcome = match event {
            WindowEvent::RedrawRequested => game.draw(),
            WindowEvent::Resized(_) => game.fit_to_window(),
            WindowEvent::CloseRequested => return events.exit(),
            _ => return,
        };
        self.end_if_failed(events, outcome);
    }
}

fn main() -> Result<()> {
    let mut app = App { game: None, outcome: Ok(()) };
    EventLoop::new()?.run_app(&mut app)?;
    app.outcome
}
