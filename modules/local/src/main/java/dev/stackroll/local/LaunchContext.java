package dev.stackroll.local;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Who runs a service, and the paths by which that user reaches its files and programs.
 *
 * <p>Under root, the service's account cannot pass a closed folder such as /root, and such a folder
 * is not ours to open. The service then gets a private mount namespace in which both appear under
 * /run. Where that is not allowed, as in most containers, they are kept under /var/lib instead.
 */
record LaunchContext(
    Path files, Path programs, @Nullable ServiceAccount account, List<String> mountCommand) {
  private static final Logger LOG = LoggerFactory.getLogger(LaunchContext.class);
  private static final Path MOUNTS = Path.of("/run/stackroll-mounts");
  private static final Path REACHABLE_FOLDER = Path.of("/var/lib/stackroll-services");
  private static final String MOUNT_THEN_RUN =
      "mount --bind \"$1\" \"$2\" && mount --bind \"$3\" \"$4\" && shift 4 && exec \"$@\"";

  static LaunchContext arrange(ServiceFolder folder, Path programs)
      throws IOException, InterruptedException {
    Path files = folder.files();
    if (Files.isSymbolicLink(files) && !Files.exists(files)) {
      throw new LocalServiceException(
          "%s links to %s, which is gone. Restore it, or delete %s to start with no data."
              .formatted(files, Files.readSymbolicLink(files), folder.path()));
    }
    if (!Files.exists(files)) {
      createFolder(files, "rwx------");
    }
    if (!ServiceAccount.callerIsRoot()) {
      return new LaunchContext(files.toRealPath(), programs, null, List.of());
    }
    ServiceAccount account = ServiceAccount.forFolder(folder.path());
    LaunchContext launch = makeReachable(account, folder, programs);
    account.makeOwnerOf(files.toRealPath());
    return launch;
  }

  private static LaunchContext makeReachable(
      ServiceAccount account, ServiceFolder folder, Path programs)
      throws IOException, InterruptedException {
    Path files = folder.files().toRealPath();
    boolean reachesFiles = account.canEnter(files.resolve("..").normalize());
    boolean reachesPrograms = account.canEnter(programs);
    if (reachesFiles && reachesPrograms) {
      return new LaunchContext(files, programs, account, List.of());
    }
    Path mountedPrograms = reachesPrograms ? programs : MOUNTS.resolve("programs");
    if (ServiceAccount.IS_LINUX && ExternalCommands.succeeds("unshare", "--mount", "true")) {
      createFolder(MOUNTS, "rwxr-xr-x");
      Path mountedFiles = createFolder(MOUNTS.resolve("files"), "rwxr-xr-x");
      createFolder(MOUNTS.resolve("programs"), "rwxr-xr-x");
      List<String> mountCommand =
          new ArrayList<>(List.of("unshare", "--mount", "/bin/sh", "-c", MOUNT_THEN_RUN, "sh"));
      List.of(files, mountedFiles, programs, mountedPrograms)
          .forEach(p -> mountCommand.add(p.toString()));
      return new LaunchContext(mountedFiles, mountedPrograms, account, mountCommand);
    }
    Path openFiles = reachesFiles ? files : moveToReachableFolder(folder.files());
    return new LaunchContext(
        openFiles, reachesPrograms ? programs : copyInto(openFiles, programs), account, List.of());
  }

  private static Path moveToReachableFolder(Path files) throws IOException, InterruptedException {
    if (Files.exists(files.resolve("data"))) {
      throw new LocalServiceException(
          ("%s is inside a folder that only root can enter, and the service cannot run as root."
                  + " Move the data folder to an open place, such as /var/lib/stackroll.")
              .formatted(files));
    }
    Path target = createFolder(REACHABLE_FOLDER, "rwx--x--x").resolve(ServiceFolder.randomHex());
    createFolder(target, "rwx------");
    ExternalCommands.output("rm", "-rf", files.toString());
    Files.createSymbolicLink(files, target);
    LOG.warn(
        "Only root can reach {}, so it is now a link to {}. Back up and delete the two together.",
        files,
        target);
    return target;
  }

  private static Path copyInto(Path files, Path programs) throws IOException, InterruptedException {
    Path copy = files.resolve("programs");
    ExternalCommands.output("rm", "-rf", copy.toString());
    ExternalCommands.output("cp", "-pR", programs.toString(), copy.toString());
    return copy;
  }

  static Path createFolder(Path folder, String permissions) throws IOException {
    return Files.setPosixFilePermissions(
        Files.createDirectories(folder), PosixFilePermissions.fromString(permissions));
  }

  void giveToAccount(Path tree) throws IOException, InterruptedException {
    if (account != null) {
      account.makeOwnerOf(tree);
    }
  }

  /** Detaches the command from the terminal, so that Ctrl-C does not reach it. */
  List<String> commandLine(List<String> command) {
    List<String> line =
        new ArrayList<>(
            ServiceAccount.IS_LINUX
                ? List.of("setsid")
                : List.of("perl", "-MPOSIX", "-e", "setsid; exec { $ARGV[0] } @ARGV or die $!"));
    line.addAll(mountCommand);
    line.addAll(account == null ? command : account.commandAsUser(command));
    return line;
  }
}
