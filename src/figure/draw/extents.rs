//! What the series of a panel ask of its axes, whether it is flat or in space.

use super::mark::Role;
use super::scale::Extents;
use crate::figure::Panel;

pub fn has_grid(panel: &Panel) -> bool {
    panel.series.iter().any(|series| series.mark.kind().is_grid)
}

/// Grids set the extents, and what leaves them is clipped. Without a grid, all the data does.
pub fn extents(panel: &Panel) -> Extents {
    let mut extents = Extents::new(&panel.x, &panel.y, &panel.z);
    let has_grid = has_grid(panel);
    for series in &panel.series {
        if series.mark.kind().is_grid || !has_grid {
            series.mark.extend(&mut extents);
        }
    }
    extents
}

/// The name of the z axis, if a series is coloured by z: the series' label, or else the axis's.
pub fn z_name(panel: &Panel) -> Option<&str> {
    let series = panel.series.iter().find(|series| series.mark.role() == Role::ZValues)?;
    Some(if series.label.is_empty() { &panel.z.label } else { &series.label })
}
