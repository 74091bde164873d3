@echo off
rem Kiln's command line on Windows: kiln --help. In a checkout it builds the project first, if it was never built.
rem KILN_OPTS adds options for Java, such as -Xmx8g. JAVA_HOME chooses the Java.
rem KILN_CLASSPATH adds jars, such as bioformats_package.jar.
setlocal DisableDelayedExpansion

set "KILN_HOME=%~dp0."
if not exist "%~dp0pom.xml" goto run
set "KILN_HOME=%~dp0target"
if exist "%KILN_HOME%\Kiln_.jar" goto run
echo Building Kiln... 1>&2
call mvn -B -q -f "%~dp0pom.xml" -Dkiln.warnings=-nowarn process-classes jar:jar 1>&2
if not errorlevel 1 goto run
echo kiln: The build failed. It needs a JDK, and Maven on the PATH. 1>&2
exit /b 1

:run
set "KILN_JAVA=java"
if defined JAVA_HOME set "KILN_JAVA=%JAVA_HOME%\bin\java"
set "KILN_MORE="
if defined KILN_CLASSPATH set "KILN_MORE=;%KILN_CLASSPATH%"
set "KILN_MAIN=kiln.app.Kiln"
rem Patching ImageJ to run with no display needs --add-opens, which Java 8 ignores.
if "%~1"=="macro" set "KILN_MAIN=--add-opens=java.base/java.lang=ALL-UNNAMED kiln.app.Headless"
if "%~1"=="batch" set "KILN_MAIN=--add-opens=java.base/java.lang=ALL-UNNAMED kiln.app.Headless"
rem Java would spoil the words as its arguments, so Kiln reads them from here. Quotes around this would undo the user's.
set KILN_LINE=%*
"%KILN_JAVA%" -XX:+IgnoreUnrecognizedVMOptions --enable-native-access=ALL-UNNAMED -XX:MaxRAMPercentage=75.0 ^
    -Dsun.misc.unsafe.memory.access=allow ^
    -Djava.awt.headless=true %KILN_OPTS% -cp "%KILN_HOME%\Kiln_.jar;%KILN_HOME%\lib\*%KILN_MORE%" ^
    %KILN_MAIN% --line-in-environment
exit /b %errorlevel%
