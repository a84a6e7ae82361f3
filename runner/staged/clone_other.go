//go:build !darwin

package staged

import "io/fs"

// cloneFile makes a new file with the content of another. On Linux, io.Copy between files is copy_file_range,
// which shares their blocks where the file system can, as Btrfs and XFS do.
func cloneFile(from, to string, perm fs.FileMode) error { return copyBytes(from, to, perm) }
