//! What commands ask of a machine, in no language.

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Order {
    Tool(u16),
    /// To this many °C; 0 is off.
    Heat(Heater, f64),
    /// A set point that is no number, such as a placeholder or a formula.
    HeatUnread,
    /// The temperature of a nozzle while another is in use.
    StandBy(f64),
    /// Until the heater is at its set point, or else at least this hot.
    Wait(Heater, Option<f64>),
    WaitForAll,
    /// Of all later feeds; 1 is as written.
    SpeedFactor(f64),
    SaveSpeedFactor,
    RestoreSpeedFactor,
    /// Of all later extrusion, by one tool or by any.
    FlowFactor(Option<u16>, f64),
    /// How far the firmware draws back when it is told to retract, in mm.
    RetractionLength(f64),
    /// How much more than that it pushes out again.
    PrimeLength(f64),
    Retract,
    Spindle {
        is_on: bool,
    },
    SpindleSpeed(f64),
    /// The tapping cycles that follow turn the spindle themselves.
    RigidTapping,
    /// The tool goes to a place that the file does not give in its own frame.
    Leave,
    /// The move on this line has gone by the machine's own frame.
    MachineFrame,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Heater {
    /// `None` is that of the tool in use.
    Nozzle(Option<u16>),
    Bed,
}
