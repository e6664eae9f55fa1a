@echo off
rem Makes a double-click on a .radlabel project open it in the RadLabel of this folder.
rem It changes your own settings only, and needs no admin rights. unregister-projects.cmd undoes it.
setlocal DisableDelayedExpansion
set "program=%~dp0radlabel.exe"
set "classes=HKCU\Software\Classes"
rem Expanded late, so that an ampersand or a bracket in the folder's name is only text.
setlocal EnableDelayedExpansion
if not exist "!program!" goto unpacked
reg add "%classes%\RadLabel.Project" /ve /d "RadLabel project" /f >nul
if errorlevel 1 goto refused
reg add "%classes%\RadLabel.Project\DefaultIcon" /ve /d "!program!,0" /f >nul
reg add "%classes%\RadLabel.Project\shell\open\command" /ve /d "\"!program!\" \"%%1\"" /f >nul
reg add "%classes%\.radlabel" /ve /d "RadLabel.Project" /f >nul
echo Projects now open in RadLabel. If you move this folder, run this again.
goto end

:unpacked
echo Unpack the whole zip first, and run this from the folder that holds radlabel.exe.
goto end

:refused
echo This computer does not allow that. Right-click a project, choose Open with, and find radlabel.exe.

:end
pause
