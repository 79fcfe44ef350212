package dev.stackroll.local;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The unprivileged user that runs a service in place of root, as which neither server starts. */
record ServiceAccount(String user, String group) {
  static final boolean IS_LINUX = System.getProperty("os.name").equals("Linux");

  static boolean callerIsRoot() throws IOException, InterruptedException {
    return ExternalCommands.output("id", "-u").equals("0");
  }

  /** Prefers the folder's owner, so that one run under sudo does not take their data from them. */
  static ServiceAccount forFolder(Path folder) throws IOException, InterruptedException {
    if (!Files.getAttribute(folder, "unix:uid").equals(0)) {
      return new ServiceAccount(id(folder, "unix:uid"), id(folder, "unix:gid"));
    }
    String name = ExternalCommands.succeeds("id", "stackroll") ? "stackroll" : "nobody";
    return new ServiceAccount(
        ExternalCommands.output("id", "-u", name), ExternalCommands.output("id", "-g", name));
  }

  /** Both tools replace themselves with the command, so it keeps their process id. */
  List<String> commandAsUser(List<String> command) {
    List<String> line =
        new ArrayList<>(
            IS_LINUX
                ? List.of("setpriv", "--reuid", user, "--regid", group, "--clear-groups")
                : List.of("/usr/sbin/chroot", "-u", user, "-g", group, "-G", group, "/"));
    line.addAll(command);
    return line;
  }

  boolean canEnter(Path folder) throws IOException, InterruptedException {
    String script = "if test -x \"$0\"; then echo yes; fi";
    return ExternalCommands.output(
            commandAsUser(List.of("/bin/sh", "-c", script, folder.toString())))
        .endsWith("yes");
  }

  void makeOwnerOf(Path tree) throws IOException, InterruptedException {
    if (!id(tree, "unix:uid").equals(user)) {
      ExternalCommands.output("chown", "-hR", user + ":" + group, tree.toString());
    }
  }

  private static String id(Path path, String attribute) throws IOException {
    return Integer.toUnsignedString((Integer) Files.getAttribute(path, attribute));
  }
}
