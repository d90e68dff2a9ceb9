//! All that is drawn over the scene, with egui.

mod block_picker;
mod colors;
mod controls;
mod dialogs;
mod hud;
mod maps;
mod notices;
mod pack_list;
mod plots;
mod profiler;
mod readings;

use egui::{ClippedPrimitive, Color32, Context, ViewportId};
use egui_wgpu::ScreenDescriptor;
use voxlean::wgpu;
use winit::{
    event::WindowEvent,
    keyboard::{Key, NamedKey},
    window::Window,
};

use super::{
    command::{Command, Dialog, Pane, Wanted},
    display::Display,
    file_dialog::Answer,
};
use crate::device::Gpu;
use colors::BACKDROP;
use controls::UiOutput;
use dialogs::OpenDialog;
pub use hud::describe;
use notices::Notices;
use profiler::Profiler;
pub use readings::Readings;

pub struct Interface {
    state: egui_winit::State,
    painter: egui_wgpu::Renderer,
    /// What was last laid out, until it is painted.
    picture: Option<(Vec<ClippedPrimitive>, ScreenDescriptor)>,
    /// Textures that the last picture was the last to use.
    stale_textures: Vec<egui::TextureId>,
    pub notices: Notices,
    /// Until the user has moved.
    pub shows_how_to_move: bool,
    shows_controls: bool,
    profiler: Option<Profiler>,
    dialog: Option<OpenDialog>,
}

impl Interface {
    pub fn new(Display { window, gpu, configuration, .. }: &Display) -> Self {
        let context = Context::default();
        context.set_theme(egui::Theme::Dark);
        context.global_style_mut(|style| {
            (style.visuals.panel_fill, style.visuals.window_fill) = (BACKDROP, BACKDROP);
            style.visuals.widgets.noninteractive.fg_stroke.color = Color32::from_gray(200);
            style.interaction.selectable_labels = false;
        });
        let (scale, largest) = (window.scale_factor() as f32, gpu.largest_side() as usize);
        Self {
            state: egui_winit::State::new(
                context,
                ViewportId::ROOT,
                window,
                Some(scale),
                None,
                Some(largest),
            ),
            painter: egui_wgpu::Renderer::new(
                &gpu.device,
                configuration.format,
                Default::default(),
            ),
            picture: None,
            stale_textures: Vec::new(),
            notices: Notices::default(),
            shows_how_to_move: true,
            shows_controls: false,
            profiler: None,
            dialog: None,
        }
    }

    /// Goes on with the same panes on a new device.
    pub fn move_to(&mut self, display: &Display) {
        let former = std::mem::replace(self, Self::new(display));
        self.state.egui_ctx().set_zoom_factor(former.state.egui_ctx().zoom_factor());
        (self.notices, self.shows_controls, self.dialog) =
            (former.notices, former.shows_controls, former.dialog);
        self.shows_how_to_move = former.shows_how_to_move;
        self.dialog.iter_mut().for_each(OpenDialog::forget_textures);
        self.profiler = former.profiler.map(|_| Profiler::default());
    }

    /// Returns whether it takes `event` for itself. It sees nothing of a mouse that the scene has.
    pub fn handle(&mut self, window: &Window, event: &WindowEvent, scene_has_mouse: bool) -> bool {
        match event {
            WindowEvent::CursorMoved { .. } | WindowEvent::MouseWheel { .. } if scene_has_mouse => {
                false
            }
            WindowEvent::MouseInput { state, .. } if scene_has_mouse && state.is_pressed() => false,
            // Keys may come faster than frames, so a text field has them before it has the focus.
            WindowEvent::KeyboardInput { .. }
                if self.dialog.as_ref().is_some_and(OpenDialog::takes_text) =>
            {
                let _ = self.state.on_window_event(window, event);
                true
            }
            // A control that had the focus would answer to the keys that fly.
            WindowEvent::KeyboardInput { event, .. }
                if event.logical_key == Key::Named(NamedKey::Tab) =>
            {
                false
            }
            WindowEvent::KeyboardInput { .. } => {
                let _ = self.state.on_window_event(window, event);
                self.state.egui_ctx().text_edit_focused()
            }
            _ => self.state.on_window_event(window, event).consumed,
        }
    }

    pub fn has_pointer(&self) -> bool {
        self.state.egui_ctx().is_pointer_over_egui()
    }

    pub fn shows_profiler(&self) -> bool {
        self.profiler.is_some()
    }

    /// Returns whether the pane now wants the mouse.
    pub fn toggle(&mut self, pane: Pane) -> bool {
        match pane {
            Pane::Controls => {
                self.shows_controls ^= true;
                self.shows_controls
            }
            Pane::Profiler => {
                self.profiler = self.profiler.is_none().then(Profiler::default);
                false
            }
            Pane::Dialog(kind) => {
                let was_open = self.dialog.take().is_some_and(|dialog| dialog.kind == kind);
                self.dialog = (!was_open).then(|| OpenDialog::new(kind));
                // The key that opened it is not to be typed into it.
                self.state
                    .egui_input_mut()
                    .events
                    .retain(|event| !matches!(event, egui::Event::Text(_)));
                !was_open
            }
        }
    }

    pub fn dialog(&self) -> Option<Dialog> {
        self.dialog.as_ref().map(|dialog| dialog.kind)
    }

    pub fn close_dialog(&mut self) {
        self.dialog = None;
    }

    /// Takes the answer of the system's dialog. The prompt stays if there is more to ask or to type.
    pub fn answer(&mut self, wanted: Wanted, answer: Answer) -> Option<Command> {
        let kind = Dialog::Path(wanted);
        match answer {
            Answer::Chosen(path) => {
                let command = self.dialog.insert(OpenDialog::new(kind)).answer(wanted, path)?;
                self.close_dialog();
                return Some(command);
            }
            Answer::Cancelled => _ = self.dialog.take_if(|own| own.kind == kind && !own.has_text()),
            Answer::NotShown => {}
        }
        None
    }

    pub fn copy(&self, text: String) {
        self.state.egui_ctx().copy_text(text);
    }

    pub fn lay_out(&mut self, display: &Display, readings: &Readings) -> UiOutput {
        let Readings { scene, .. } = readings;
        let mut ui_output = UiOutput {
            settings: scene.settings,
            speed: scene.controller.speed,
            commands: Vec::new(),
        };
        let context = self.state.egui_ctx().clone();
        let mut output = context.run_ui(self.state.take_egui_input(&display.window), |ui| {
            hud::draw_crosshair(ui, readings);
            if self.shows_controls {
                side_panel(ui, egui::Panel::left("controls").exact_size(290.0), |ui| {
                    controls::show(ui, scene, &mut ui_output)
                });
            }
            if let Some(profiler) = &mut self.profiler {
                side_panel(ui, egui::Panel::right("profiler").exact_size(360.0), |ui| {
                    profiler.show(ui, readings)
                });
            }
            hud::show(ui, readings, &mut ui_output.commands);
            if self.shows_how_to_move && self.dialog.is_none() {
                hud::show_how_to_move(ui, readings);
            }
            self.notices.show(ui);
            self.dialog.take_if(|dialog| !dialog.show(ui, scene, &mut ui_output.commands));
        });
        if readings.has_mouse {
            output.platform_output.cursor_icon = egui::CursorIcon::None;
        }
        self.state.handle_platform_output(&display.window, output.platform_output);

        let Gpu { device, queue, .. } = &display.gpu;
        self.stale_textures.drain(..).for_each(|id| self.painter.free_texture(&id));
        self.stale_textures.extend(output.textures_delta.free.drain());
        for (id, changes) in output.textures_delta.set.drain() {
            changes
                .iter()
                .for_each(|change| self.painter.update_texture(device, queue, id, change));
        }
        let screen = ScreenDescriptor {
            size_in_pixels: display.target().size,
            pixels_per_point: output.pixels_per_point,
        };
        self.picture = Some((context.tessellate(output.shapes, screen.pixels_per_point), screen));
        ui_output
    }

    /// Draws what was last laid out over `color`.
    pub fn paint(
        &mut self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        color: &wgpu::TextureView,
        timestamp_writes: Option<wgpu::RenderPassTimestampWrites>,
    ) {
        let Some((primitives, screen)) = self.picture.take() else { return };
        // Only paint callbacks make command buffers, and there are none.
        self.painter.update_buffers(&gpu.device, &gpu.queue, encoder, &primitives, &screen);
        let ops = wgpu::Operations { load: wgpu::LoadOp::Load, store: wgpu::StoreOp::Store };
        let attachment = wgpu::RenderPassColorAttachment {
            view: color,
            depth_slice: None,
            resolve_target: None,
            ops,
        };
        let pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("interface"),
            color_attachments: &[Some(attachment)],
            timestamp_writes,
            ..Default::default()
        });
        self.painter.render(&mut pass.forget_lifetime(), &primitives, &screen);
    }
}

fn side_panel(ui: &mut egui::Ui, panel: egui::Panel, contents: impl FnOnce(&mut egui::Ui)) {
    panel
        .resizable(false)
        .show(ui, |ui| egui::ScrollArea::vertical().auto_shrink(false).show(ui, contents));
}
