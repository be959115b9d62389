//! The gRPC handlers. Each converts, calls the workspace, and converts back.

mod scan_response;
mod scanner;
mod workspace;
