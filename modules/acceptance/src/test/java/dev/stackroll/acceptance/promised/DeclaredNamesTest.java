package dev.stackroll.acceptance.promised;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import com.google.common.io.MoreFiles;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.stackroll.client.StackrollClient;
import dev.stackroll.server.Main;
import dev.stackroll.server.StackrollVerticle;
import java.io.IOException;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.OptionSpec;

/** The promised names that can be read with no server running. */
class DeclaredNamesTest {
  private static final Path ROOT = Path.of(System.getProperty("stackroll.root"));
  private static final Pattern VARIABLE = Pattern.compile("STACKROLL_[A-Z_]+");

  @Test
  void commandsAndTheirFlagsAndVariablesAreAsPromised() throws IOException {
    List<String> lines = new ArrayList<>();
    addCommand(new CommandLine(Main.class).setInterpolateVariables(false), lines);

    for (String file : List.of("scripts/archive/stackroll", "config/logback.xml")) {
      VARIABLE
          .matcher(Files.readString(ROOT.resolve(file)))
          .results()
          .forEach(variable -> lines.add("variable " + variable.group()));
    }

    PromisedNames.check("commands.txt", lines);
  }

  @Test
  void theClientAndTheEmbeddingVerticleAreAsPromised() throws Exception {
    List<Class<?>> types = new ArrayList<>(List.of(StackrollVerticle.class));
    for (JavaClass type :
        new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackagesOf(StackrollClient.class)) {
      types.add(type.reflect());
    }
    List<String> lines = new ArrayList<>();
    for (Class<?> type : types) {
      if (Modifier.isPublic(type.getModifiers())) {
        addType(type, lines);
      }
    }

    PromisedNames.check("java.txt", lines);
  }

  /** Flyway refuses a schema that was made by another text of a migration, comments included. */
  @Test
  void noMigrationHasChanged() throws IOException {
    Path folder =
        ROOT.resolve("modules/postgres/src/main/resources/dev/stackroll/postgres/migrations");
    List<String> lines = new ArrayList<>();
    for (Path file : MoreFiles.listFiles(folder)) {
      lines.add(
          file.getFileName() + " " + Hashing.sha256().hashString(Files.readString(file), UTF_8));
    }

    PromisedNames.check("migrations.txt", lines);
  }

  private static void addCommand(CommandLine command, List<String> lines) {
    String name = command.getCommandSpec().qualifiedName();
    lines.add(name);
    for (OptionSpec option : command.getCommandSpec().options()) {
      if (option.usageHelp() || option.versionHelp()) {
        continue;
      }
      for (String flag : option.names()) {
        lines.add(name + " " + flag + (option.arity().max() == 0 ? "" : " " + describe(option)));
      }
    }
    command
        .getCommandSpec()
        .positionalParameters()
        .forEach(argument -> lines.add(name + " " + describe(argument)));
    command.getSubcommands().values().forEach(inner -> addCommand(inner, lines));
  }

  private static String describe(ArgSpec argument) {
    String fallback = argument.defaultValue();
    return argument.paramLabel()
        + (argument.isMultiValue() ? "..." : "")
        + (argument.required() ? " required" : "")
        + (fallback == null ? "" : " default " + fallback);
  }

  private static void addType(Class<?> type, List<String> lines) throws IllegalAccessException {
    String owner = type.getName();
    lines.add(owner + " extends " + withoutPackages(type.getGenericSuperclass()));
    for (Field field : type.getFields()) {
      if (field.getDeclaringClass() == type) {
        boolean isText = Modifier.isStatic(field.getModifiers()) && field.getType() == String.class;
        lines.add(owner + " " + field.getName() + (isText ? " = " + field.get(null) : ""));
      }
    }
    // The manual keeps the right to add components to a record, and so to change its constructor.
    if (!type.isRecord()) {
      Stream.of(type.getConstructors())
          .forEach(constructor -> lines.add(owner + " new" + parameters(constructor)));
    }
    for (Method method : type.getDeclaredMethods()) {
      if (Modifier.isPublic(method.getModifiers())
          && !method.isSynthetic()
          && !Set.of("equals", "hashCode", "toString").contains(method.getName())) {
        lines.add(
            "%s %s%s: %s%s"
                .formatted(
                    owner,
                    method.getName(),
                    parameters(method),
                    Modifier.isStatic(method.getModifiers()) ? "static " : "",
                    withoutPackages(method.getGenericReturnType())));
      }
    }
  }

  private static String parameters(Executable executable) {
    return Stream.of(executable.getGenericParameterTypes())
        .map(DeclaredNamesTest::withoutPackages)
        .collect(Collectors.joining(", ", "(", ")"));
  }

  private static String withoutPackages(Type type) {
    return type == null ? "Object" : type.getTypeName().replaceAll("\\b[a-z]\\w*\\.", "");
  }
}
