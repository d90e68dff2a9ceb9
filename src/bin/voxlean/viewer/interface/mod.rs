//! All that is drawn over the scene, with egui.

mod block_picker;
mod colors;
pub mod controls;
mod dialogs;
mod hud;
mod maps;
mod notices;
mod pack_list;
mod plots;
mod profiler;
mod readings;

use std::path::PathBuf;

use egui::{ClippedPrimitive, Color32, Context, Rect, ViewportId};
use egui_wgpu::ScreenDescriptor;
use voxlean::wgpu;
use winit::{
    event::{TouchPhase, WindowEvent},
    keyboard::{Key, NamedKey},
    window::Window,
};

use super::{
    command::{Command, Dialog, Pane, Wanted},
    display::Display,
};
use crate::{device::Gpu, platform};
use colors::BACKDROP;
use controls::UiOutput;
use dialogs::OpenDialog;
pub use hud::describe;
use notices::Notices;
use profiler::Profiler;
pub use readings::Readings;

/// In points. A narrower window, such as a phone's, shows one panel or the menu at a time.
const NARROW: f32 = 640.0;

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
    /// Leaves it out of the next frame.
    pub is_hidden: bool,
    /// What the panels left of the window.
    free: Rect,
    shows_controls: bool,
    profiler: Option<Profiler>,
    dialog: Option<OpenDialog>,
}

impl Interface {
    pub fn new(display @ Display { window, gpu, .. }: &Display) -> Self {
        let context = Context::default();
        platform::install_fonts(&context);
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
            painter: egui_wgpu::Renderer::new(&gpu.device, display.format(), Default::default()),
            picture: None,
            stale_textures: Vec::new(),
            notices: Notices::default(),
            shows_how_to_move: true,
            is_hidden: false,
            free: Rect::EVERYTHING,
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
            _ if self.is_hidden => false,
            // A finger does not hover first, so egui cannot know yet that it is over a control.
            WindowEvent::Touch(touch) if touch.phase == TouchPhase::Started => {
                let _ = self.state.on_window_event(window, event);
                let context = self.state.egui_ctx();
                let at = egui::pos2(touch.location.x as f32, touch.location.y as f32)
                    / context.pixels_per_point();
                let is_floating = |layer: egui::LayerId| layer.order != egui::Order::Background;
                !self.free.contains(at) || context.layer_id_at(at).is_some_and(is_floating)
            }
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

    /// Takes the answer of the system's dialog, which is `None` if that was cancelled. The prompt
    /// stays if there is more to ask or to type.
    pub fn answer(&mut self, wanted: Wanted, path: Option<PathBuf>) -> Option<Command> {
        let kind = Dialog::Path(wanted);
        let Some(path) = path else {
            self.dialog.take_if(|own| own.kind == kind && !own.has_text());
            return None;
        };
        let command = self.dialog.insert(OpenDialog::new(kind)).answer(wanted, path)?;
        self.close_dialog();
        Some(command)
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
            let is_narrow = ui.available_width() < NARROW;
            if self.shows_controls {
                let panel = egui::Panel::left("controls");
                self.shows_controls =
                    side_panel(ui, panel, 290.0, |ui| controls::show(ui, scene, &mut ui_output));
            }
            if !(is_narrow && self.shows_controls) {
                self.profiler.take_if(|profiler| {
                    let panel = egui::Panel::right("profiler");
                    !side_panel(ui, panel, 360.0, |ui| profiler.show(ui, readings))
                });
            }
            self.free = ui.available_rect_before_wrap();
            if !(is_narrow && (self.shows_controls || self.profiler.is_some())) {
                hud::show(ui, readings, &mut ui_output.commands);
                if self.shows_how_to_move && self.dialog.is_none() {
                    hud::show_how_to_move(ui, readings);
                }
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
        let primitives = if self.is_hidden { &[] } else { &primitives[..] };
        // Only paint callbacks make command buffers, and there are none.
        self.painter.update_buffers(&gpu.device, &gpu.queue, encoder, primitives, &screen);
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
        self.painter.render(&mut pass.forget_lifetime(), primitives, &screen);
    }
}

/// Returns whether it stays open.
fn side_panel(
    ui: &mut egui::Ui,
    panel: egui::Panel,
    width: f32,
    contents: impl FnOnce(&mut egui::Ui),
) -> bool {
    let (available, mut is_open) = (ui.available_width(), true);
    panel.exact_size(width.min(available)).resizable(false).show(ui, |ui| {
        if available < NARROW {
            is_open = !ui.button("Close").clicked();
        }
        egui::ScrollArea::vertical().auto_shrink(false).show(ui, contents)
    });
    is_open
}
