mod case;
mod gradients;
mod listed;
mod oracle;
