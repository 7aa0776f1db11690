//! The room below the axes, which legends and colour bars share.

pub const TEXT_SIZE: f64 = 13.5;

/// The stretch of the page that a legend may use, and the x on which it would be centred.
#[derive(Clone, Copy)]
pub struct Strip {
    pub left: f64,
    pub middle: f64,
    pub right: f64,
}

impl Strip {
    pub fn width(self) -> f64 {
        self.right - self.left
    }

    /// Where something of this width starts.
    pub fn start(self, width: f64) -> f64 {
        (self.middle - width / 2.0)
            .min(self.right - width)
            .max(self.left)
    }
}
