//! Gathers many writes into one staging buffer and one command buffer.

use std::sync::Arc;

use super::{StagingPool, staging::Loan};
use crate::{Error, Result};

/// Hands on a command buffer whenever a staging buffer is full or [`flush`](Self::flush) is called.
/// It never submits, so it takes no lock that presenting holds.
pub(crate) struct Uploader {
    pool: Arc<StagingPool>,
    deliver: Box<dyn FnMut(wgpu::CommandBuffer) + Send + Sync>,
    open: Option<Batch>,
}

struct Batch {
    staging: Loan,
    encoder: wgpu::CommandEncoder,
    filled: u64,
}

impl Batch {
    /// Fills `length` bytes from `start`.
    fn fill(
        &mut self,
        start: u64,
        length: u64,
        write: impl FnOnce(&mut wgpu::BufferViewMut),
    ) -> Result<()> {
        let view = self.staging.raw.get_mapped_range_mut(start..start + length);
        write(&mut view.map_err(|_| Error::DeviceLost)?);
        self.filled = start + length;
        Ok(())
    }
}

impl Uploader {
    pub fn new(
        pool: Arc<StagingPool>,
        deliver: impl FnMut(wgpu::CommandBuffer) + Send + Sync + 'static,
    ) -> Self {
        Self { pool, deliver: Box::new(deliver), open: None }
    }

    pub fn pool(&self) -> &StagingPool {
        &self.pool
    }

    /// The length of `bytes`, and `offset`, must be multiples of four.
    pub fn write_buffer(
        &mut self,
        target: &wgpu::Buffer,
        mut offset: u64,
        mut bytes: &[u8],
    ) -> Result<()> {
        while !bytes.is_empty() {
            let (batch, start, room) =
                self.room_for(wgpu::COPY_BUFFER_ALIGNMENT, wgpu::MAP_ALIGNMENT)?;
            let piece;
            (piece, bytes) = bytes.split_at(bytes.len().min(room as usize));
            let length = piece.len() as u64;
            batch.fill(start, length, |view| view.copy_from_slice(piece))?;
            batch.encoder.copy_buffer_to_buffer(&batch.staging.raw, start, target, offset, length);
            offset += length;
        }
        Ok(())
    }

    /// Writes rows of `width` texels, the first of them at `target`'s origin.
    pub fn write_texture(
        &mut self,
        mut target: wgpu::TexelCopyTextureInfo,
        width: u32,
        mut bytes: &[u8],
    ) -> Result<()> {
        // DX12 wants a texture's data to start on this boundary, and wgpu copies again if it does not.
        const START_ALIGNMENT: u64 = 512;
        let texel_bytes =
            target.texture.format().block_copy_size(None).expect("ours are colour formats");
        let row_bytes = (width * texel_bytes) as usize;
        let pitch = (width * texel_bytes).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        while !bytes.is_empty() {
            let (batch, start, room) = self.room_for(pitch.into(), START_ALIGNMENT)?;
            let height = (room as u32 / pitch).min((bytes.len() / row_bytes) as u32);
            let piece;
            (piece, bytes) = bytes.split_at(height as usize * row_bytes);
            batch.fill(start, (height * pitch).into(), |view| {
                for (row, at) in piece.chunks(row_bytes).zip((0..).step_by(pitch as usize)) {
                    view.slice(at..at + row_bytes).copy_from_slice(row);
                }
            })?;
            let layout = wgpu::TexelCopyBufferLayout {
                offset: start,
                bytes_per_row: Some(pitch),
                rows_per_image: None,
            };
            let source = wgpu::TexelCopyBufferInfo { buffer: &batch.staging.raw, layout };
            batch.encoder.copy_buffer_to_texture(
                source,
                target,
                wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
            );
            target.origin.y += height;
        }
        Ok(())
    }

    /// Copies between two buffers, in order with the writes.
    pub fn copy_buffer(
        &mut self,
        source: wgpu::BufferSlice,
        target: wgpu::BufferSlice,
    ) -> Result<()> {
        self.encoder()?.copy_buffer_to_buffer(
            source.buffer(),
            source.offset(),
            target.buffer(),
            target.offset(),
            source.size(),
        );
        Ok(())
    }

    /// Copies a rectangle, in order with the writes.
    pub fn copy_texture(
        &mut self,
        source: wgpu::TexelCopyTextureInfo,
        target: wgpu::TexelCopyTextureInfo,
        [width, height]: [u32; 2],
    ) -> Result<()> {
        let size = wgpu::Extent3d { width, height, depth_or_array_layers: 1 };
        self.encoder()?.copy_texture_to_texture(source, target, size);
        Ok(())
    }

    /// For commands that are to run in order with the writes.
    pub fn encoder(&mut self) -> Result<&mut wgpu::CommandEncoder> {
        Ok(&mut self.room_for(0, 1)?.0.encoder)
    }

    pub fn flush(&mut self) {
        if let Some(Batch { staging, encoder, filled }) = self.open.take() {
            staging.send_with(&encoder, filled);
            (self.deliver)(encoder.finish());
        }
    }

    /// A batch with room for at least `least` bytes, where that room starts, and how large it is.
    fn room_for(&mut self, least: u64, alignment: u64) -> Result<(&mut Batch, u64, u64)> {
        let start = |batch: &Batch| batch.filled.next_multiple_of(alignment);
        if self.open.as_ref().is_some_and(|batch| start(batch) + least > batch.staging.raw.size()) {
            self.pool.note_overflow();
            self.flush();
        }
        let batch = match self.open.take() {
            Some(batch) => batch,
            None => {
                let staging = self.pool.take()?;
                let descriptor = wgpu::CommandEncoderDescriptor { label: Some("voxlean uploads") };
                Batch {
                    staging,
                    encoder: self.pool.gpu.device.create_command_encoder(&descriptor),
                    filled: 0,
                }
            }
        };
        let (start, size) = (start(&batch), batch.staging.raw.size());
        Ok((self.open.insert(batch), start, size - start))
    }
}
